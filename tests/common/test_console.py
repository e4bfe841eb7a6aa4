import io
import threading

from colloc_fast.common import console


class Terminal(io.StringIO):
    def __init__(self):
        super().__init__()
        self.draws = threading.Semaphore(0)

    def isatty(self):
        return True

    def write(self, text):
        if "Digging" in text and "7.00/9.00" in text:
            self.draws.release()
        return super().write(text)


def test_a_bar_is_redrawn_while_a_step_lasts(monkeypatch):
    monkeypatch.setattr(console, "REDRAW_SECONDS", 0.001)
    monkeypatch.setattr("sys.stderr", terminal := Terminal())
    with console.progress_bar("Digging", unit="hole", total=9) as advance:
        advance(7)
        assert all(terminal.draws.acquire(timeout=60) for _ in range(3))
