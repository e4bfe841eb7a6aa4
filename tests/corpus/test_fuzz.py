from tests.corpus.fuzz import check


def test_damaged_files_are_read_soundly_or_refused(tmp_path):
    accepted = sum(check(seed, tmp_path) for seed in range(2000))
    assert 1000 < accepted < 2000
