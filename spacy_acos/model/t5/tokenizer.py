"""T5's pieces. Every character that goes in has a spelling that can come out again."""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path

import tokenizers

from ...errors import AcosError

# Stands for characters that the vocabulary lacks.
UNKNOWN = "□"


class Tokenizer:
    def __init__(self, folder: Path) -> None:
        if (folder / "tokenizer.json").exists():
            self._backend = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
        elif (folder / "spiece.model").exists():
            from transformers import AutoTokenizer

            self._backend = AutoTokenizer.from_pretrained(folder).backend_tokenizer
        else:
            raise AcosError(f"{folder} has no tokenizer. Save the model's tokenizer beside it.")
        self._backend.no_truncation()
        self._backend.no_padding()
        self.end, unknown, padding = (
            self._backend.encode(special, add_special_tokens=False).ids[-1]
            for special in ("</s>", "<unk>", "<pad>")
        )
        self._spellings: dict[str, str] = {}
        self._pieces = {unknown: UNKNOWN, self.end: "", padding: ""}
        self._ascii = {code: self._spell_char(chr(code)) for code in range(33, 127)}

    def save(self, folder: Path) -> None:
        self._backend.save(str(folder / "tokenizer.json"))

    def encode(self, texts: Sequence[str]) -> list[list[int]]:
        encodings = self._backend.encode_batch_fast(list(texts), add_special_tokens=False)
        return [[*encoding.ids, self.end] for encoding in encodings]

    def piece(self, token: int) -> str:
        """A token's text, with a space first where it starts a word."""
        if token not in self._pieces:
            self._pieces[token] = (self._backend.id_to_token(token) or "").replace("▁", " ")
        return self._pieces[token]

    def is_piece(self, word: str) -> bool:
        return any(self._backend.token_to_id(f"▁{x}") is not None for x in (word, word.title()))

    def spell(self, word: str) -> str:
        """The word as the model can write it: "jalapeño" is "jalapeno" to an English T5."""
        if word.isascii():
            if word.isalnum():
                return word
            spelled = word.translate(self._ascii)
        else:
            spelled = "".join(map(self._spell_char, word))
        # The tokenizer makes one piece of a run of unknown characters.
        return re.sub(f"{UNKNOWN}+", UNKNOWN, spelled)

    def _spell_char(self, char: str) -> str:
        if char not in self._spellings:
            candidates = (char, unicodedata.normalize("NFD", char)[0])
            self._spellings[char] = next(filter(self._can_write, candidates), UNKNOWN)
        return self._spellings[char]

    def _can_write(self, char: str) -> bool:
        tokens = self._backend.encode(char, add_special_tokens=False).ids
        return "".join(map(self.piece, tokens)).strip() == char
