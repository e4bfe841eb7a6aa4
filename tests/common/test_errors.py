import pytest

from colloc_fast import CollocError, Settings
from colloc_fast.common.errors import argument, set_interface
from colloc_fast.common.processes import process_pool
from tests.cli.running import EXAMPLE, colloc


@pytest.mark.parametrize(
    ("given", "in_python", "in_command"),
    [
        ({"name": "min_count"}, "min_count", "--min-count"),
        ({"name": "label", "value": "lemma"}, "label='lemma'", "--label lemma"),
        ({"name": "dedupe", "value": True}, "dedupe=True", "--dedupe"),
        ({"name": "database", "flag": "--db"}, "database", "--db"),
    ],
)
def test_an_argument_is_named_as_it_is_typed(given, in_python, in_command):
    assert argument(**given) == in_python
    set_interface("command")
    assert argument(**given) == in_command


def test_one_error_names_an_argument_in_python_and_a_flag_in_a_command():
    with pytest.raises(CollocError, match=r"^min_size=4 is above max_size=3"):
        Settings(min_size=4, max_size=3)
    run = colloc("mine", EXAMPLE, "--min-size", 4, "--max-size", 3, status=1)
    assert "--min-size 4 is above --max-size 3" in run.stderr


def test_worker_processes_name_flags_too():
    set_interface("command")
    with process_pool(1) as pool:
        assert pool.submit(argument, "text_field").result() == "--text-field"
