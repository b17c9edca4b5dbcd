"""The ways of running one model that the benchmark compares."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import torch

from spacy_acos.model.checkpoint import Checkpoint
from spacy_acos.model.t5.tokenizer import Tokenizer

# Source token ids in, target token ids out.
Generate = Callable[[Sequence[list[int]]], list[list[int]]]


def transformers_generate(
    checkpoint: Checkpoint, device: str, dtype: torch.dtype, beams: int, batch_size: int, limit: int
) -> Generate:
    model = checkpoint.load().to(device, dtype).eval()

    @torch.inference_mode()
    def generate(sources: Sequence[list[int]]) -> list[list[int]]:
        order = sorted(range(len(sources)), key=lambda i: len(sources[i]))
        targets: dict[int, list[int]] = {}
        for start in range(0, len(order), batch_size):
            batch = order[start : start + batch_size]
            rows = [torch.tensor(sources[i]) for i in batch]
            tokens = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True).to(device)
            output = model.generate(
                input_ids=tokens,
                attention_mask=tokens != model.config.pad_token_id,
                num_beams=beams,
                max_new_tokens=limit,
                **({"early_stopping": True} if beams > 1 else {}),
            )
            targets.update(zip(batch, output.tolist(), strict=True))
        return [targets[i] for i in range(len(sources))]

    return generate


def convert_for_ctranslate2(checkpoint: Checkpoint, folder: Path) -> None:
    from ctranslate2.converters import TransformersConverter
    from transformers import AutoTokenizer

    checkpoint.load().save_pretrained(folder / "merged")
    AutoTokenizer.from_pretrained(checkpoint.base.folder).save_pretrained(folder / "merged")
    TransformersConverter(str(folder / "merged")).convert(str(folder / "ct2"), quantization="int8")


def ctranslate2_int8(folder: Path, tokenizer: Tokenizer, limit: int) -> Generate:
    import ctranslate2

    threads = torch.get_num_threads()
    translator = ctranslate2.Translator(
        str(folder / "ct2"), compute_type="int8", intra_threads=threads
    )
    vocabulary: Any = tokenizer._backend

    def generate(sources: Sequence[list[int]]) -> list[list[int]]:
        pieces = [list(map(vocabulary.id_to_token, source)) for source in sources]
        results = translator.translate_batch(
            pieces, max_batch_size=64, beam_size=1, max_decoding_length=limit
        )
        return [list(map(vocabulary.token_to_id, result.hypotheses[0])) for result in results]

    return generate
