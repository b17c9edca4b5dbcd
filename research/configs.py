"""Write each configs/NAME.cfg from the package's base and what NAME.cfg changes in it.

spaCy's configs cannot include one another, and `spacy train` needs a whole one.
"""

from configparser import ConfigParser
from io import StringIO
from itertools import takewhile
from pathlib import Path

ROOT = Path(__file__).parent.parent
CONFIGS = ROOT / "configs"
BASE = ROOT / "spacy_acos/configs/base.cfg"


class _RawConfig(ConfigParser):
    def optionxform(self, optionstr: str) -> str:
        return optionstr


def whole_config(differences: Path) -> str:
    config, body = _RawConfig(interpolation=None), StringIO()
    config.read([BASE, differences], "utf-8")
    config.write(body)
    lines = differences.read_text("utf-8").splitlines()
    origin = differences.relative_to(ROOT).as_posix()
    header = [
        *takewhile(lambda line: line.startswith("#"), lines),
        f"# Written by `python -m research.configs`. To change it, edit {origin}.",
    ]
    return "\n".join([*header, "", body.getvalue().rstrip(), ""])


def whole_configs() -> dict[Path, str]:
    sources = [*BASE.parent.glob("*.cfg"), *CONFIGS.glob("differences/*.cfg")]
    return {CONFIGS / source.name: whole_config(source) for source in sources}


if __name__ == "__main__":
    for path, content in whole_configs().items():
        path.write_text(content, "utf-8")
