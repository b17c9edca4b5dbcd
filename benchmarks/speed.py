"""Sentences a second, latency, peak memory and F1, for `nlp.pipe` and its peers.

Each runs in a process of its own, on the same weights and texts. The peers are timed bare, from
normalised text to target strings, while `nlp.pipe` is timed from raw text to `doc._.quads`.
"""

import json
import subprocess
import sys
import tempfile
import time
from argparse import SUPPRESS, Namespace
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median
from typing import Any

import torch
from spacy.scorer import PRFScore

from research.command import create_parser, markdown_table, run_command
from research.datasets import sentences
from spacy_acos.char_quad import CharQuad
from spacy_acos.loading import load_pipeline
from spacy_acos.model.checkpoint import Checkpoint
from spacy_acos.model.device import choose_device
from spacy_acos.model.loaded import LoadedModel
from spacy_acos.model.settings import ModelSettings
from spacy_acos.pipeline.scorer import key_of
from spacy_acos.storage import read_windows
from spacy_acos.text.normalize import normalize, sentence_key

from . import peers
from .memory import peak_megabytes

# `threshold=0`, so that every row's F1 is of the same decision.
_OURS: dict[str, dict[str, Any]] = {
    "nlp.pipe": {"domain": "restaurant", "threshold": 0},
    "nlp.pipe, no settings": {},
    "nlp.pipe, vote": {"domain": "restaurant", "decoding": "vote"},
}
# dtype, beams and batch size.
_GENERATE = {
    "generate, fp32, batch 32": (torch.float32, 1, 32),
    "generate, bf16, batch 512": (torch.bfloat16, 1, 512),
    "generate, bf16, batch 2048": (torch.bfloat16, 1, 2048),
    "generate, fp32, beam 5, batch 32": (torch.float32, 5, 32),
}
_CTRANSLATE2 = "CTranslate2, int8"
_PEERS = {"cpu": [_CTRANSLATE2, *list(_GENERATE)[:1]], "cuda": list(_GENERATE)[1:]}

Read = Callable[[Sequence[str]], Any]
Parse = Callable[[str, Any], list[CharQuad]]


def ours(args: Namespace) -> tuple[Read, Parse]:
    nlp = load_pipeline(args.model, device=args.device, **_OURS[args.only])

    def read(texts: Sequence[str]) -> list[Any]:
        return [(doc, doc._.quads) for doc in nlp.pipe(texts)]

    return read, lambda _, result: [x for w in read_windows(result[0]) for x in w.quads]


def peer(args: Namespace) -> tuple[Read, Parse]:
    model = LoadedModel(ModelSettings(model=args.model, device=args.device))
    verbalizer, limit = model.verbalizer, model.spec.max_target_length
    tokenizer, prompt = verbalizer.tokenizer, model.spec.prompt("restaurant")
    if args.only == _CTRANSLATE2:
        generate = peers.ctranslate2_int8(args.folder, tokenizer, limit)
    else:
        settings = _GENERATE[args.only]
        generate = peers.transformers_generate(model.checkpoint, args.device, *settings, limit)

    def read(texts: Sequence[str]) -> list[list[int]]:
        passages = (normalize(text).respell(tokenizer.spell) for text in texts)
        return generate(tokenizer.encode([prompt + passage.text for passage in passages]))

    def parse(text: str, tokens: list[int]) -> list[CharQuad]:
        target = "".join(map(tokenizer.piece, tokens)).strip()
        passage = normalize(text).respell(tokenizer.spell)
        return verbalizer.codec("restaurant").read(target, passage).quads

    return read, parse


def measure(args: Namespace) -> dict[str, Any]:
    scored = sentences("restaurant", "test", args.copies)[: args.limit]
    texts = [record.text for record in scored]
    if args.device != "cpu" and "beam" not in args.only and not args.limit:
        # A GPU needs thousands. None repeats, since nlp.pipe would read it only once.
        names = ("restaurant", "memd-restaurant", "uabsa-rest14")
        more = {
            sentence_key(r.text): r.text for n in names for r in sentences(n, "train", args.copies)
        }
        known = set(map(sentence_key, texts))
        texts += [text for key, text in more.items() if key not in known]
    read, parse = ours(args) if args.only in _OURS else peer(args)
    read(texts[:: 1 if args.device != "cpu" and args.only in _OURS else 80])
    seconds, results = timed(read, texts)
    latency = median(timed(read, [text])[0] for text in texts[:15])
    score = PRFScore()
    for record, result in zip(scored, results, strict=False):
        sides = (parse(record.text, result), record.all_quads)
        score.score_set(*({key_of(quad, record.text) for quad in side} for side in sides))
    gpu = args.device != "cpu"
    memory = torch.cuda.max_memory_allocated() / 1e6 if gpu else peak_megabytes()
    return {
        "texts": len(texts),
        "rate": len(texts) / seconds,
        "latency": latency,
        "memory": memory,
        "f1": score.fscore,
    }


def timed(read: Read, texts: Sequence[str]) -> tuple[float, Any]:
    start = time.perf_counter()
    results = read(texts)
    return time.perf_counter() - start, results


def main() -> None:
    parser = create_parser(__doc__)
    parser.add_argument("--model", default="bundled")
    parser.add_argument("--limit", type=int, help="use only this many sentences")
    parser.add_argument("--skip", nargs="+", default=[], help="leave out rows with these words")
    parser.add_argument("--only", help=SUPPRESS)
    parser.add_argument("--folder", type=Path, help=SUPPRESS)
    args = parser.parse_args()
    args.device = choose_device(args.device).type
    if args.only:
        print(json.dumps(measure(args)))
        return
    names = [n for n in (*_OURS, *_PEERS[args.device]) if not any(word in n for word in args.skip)]
    rows = [
        ["", "Sentences", "Sentences/s", "`nlp.pipe` is faster by", "Latency", "Peak memory", "F1"]
    ]
    with tempfile.TemporaryDirectory() as folder:
        if args.device == "cpu":
            # Fills the cache of int8 weights, so that the first load is not in our peak memory.
            load_pipeline(args.model, device="cpu")("Good food.")
        if _CTRANSLATE2 in names:
            peers.convert_for_ctranslate2(Checkpoint.find(args.model), Path(folder))
        results = []
        for name in names:
            command = [sys.executable, "-m", __spec__.name, *sys.argv[1:], "--folder", folder]
            output = subprocess.run([*command, "--only", name], stdout=subprocess.PIPE, check=True)
            results.append(found := json.loads(output.stdout.splitlines()[-1]))
            rows.append(
                [
                    name,
                    found["texts"],
                    f"{found['rate']:.1f}",
                    f"{results[0]['rate'] / found['rate']:.1f}×",
                    f"{found['latency'] * 1000:.0f} ms",
                    f"{found['memory']:.0f} MB",
                    f"{100 * found['f1']:.1f}",
                ]
            )
            print(*rows[-1], file=sys.stderr)
    print(markdown_table(rows))


if __name__ == "__main__":
    run_command(main)
