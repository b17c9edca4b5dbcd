class AcosError(ValueError):
    """A problem that the user can fix. The message names the cause."""


class AcosWarning(UserWarning):
    """Something was skipped, cut short or assumed."""


def check_version(found: int, supported: int, what: str) -> None:
    if found > supported:
        raise AcosError(
            f"{what} has format version {found}, and this release reads up to {supported}. "
            "Upgrade spacy_acos."
        )


def summarize(heading: str, items: list[str], most: int = 20) -> str:
    rest = [f"… and {len(items) - most} more"] if len(items) > most else []
    return "\n  ".join([f"{heading}:", *items[:most], *rest])


def check_choice(name: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise AcosError(f"{name} must be one of {', '.join(choices)}, not {value!r}.")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def rough_duration(seconds: float) -> str:
    if seconds < 90:
        return "a minute"
    return f"{seconds / 60:.0f} minutes" if seconds < 2 * 3600 else f"{seconds / 3600:.1f} hours"
