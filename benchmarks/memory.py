from pathlib import Path


def peak_megabytes() -> float:
    """Linux only. Unlike ru_maxrss, this does not start from the parent process's peak."""
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return int(status["VmHWM"].split()[0]) * 1024 / 1e6
