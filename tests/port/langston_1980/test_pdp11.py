"""The arithmetic and the making of worlds, against the results of Langston's own programs."""

import hashlib
import json

import pytest

from empire_formats.langston_1980 import names
from empire_port.editions import ruleset
from empire_port.editions.langston_1980 import dates, pdp11
from empire_port.editions.langston_1980.creation.create import Creator
from empire_port.editions.langston_1980.creation.survey import survey
from empire_port.editions.langston_1980.pdp11 import Real

CREATIONS = ("by-clock", "exists", "long-names", "numbered", "overwrite", "sectors-only", "size-32", "usage")


@pytest.fixture(scope="module")
def numbers(shared):
    return json.loads((shared / "langston/numbers.json").read_text())


def double(value):
    return f"{value.bits:016x}"


def test_every_worked_case_holds(numbers):
    assert len(numbers["cases"]) == 160
    for case in numbers["cases"]:
        a, b = (Real.from_bits(int(case[name], 16)) for name in "ab")
        assert case == {
            "a": double(a),
            "b": double(b),
            "add": double(a + b),
            "sub": double(a - b),
            "mul": double(a * b),
            "div": double(a / b),
            "sqrt_b": double(pdp11.square_root(b)),
            "log_b": double(pdp11.logarithm(b)),
            "float_a": double(Real(a.single()))[:8],
            **{f"f{places}": f"{a:.{places}f}" for places in range(3)},
            "text": case["text"],
            "atof": double(pdp11.parse_real(case["text"])),
            "time": case["time"],
            "ctime": dates.written(dates.eastern(case["time"])),
        }


def test_the_sine_table_is_his(numbers):
    assert [double(pdp11.sine(step * 64))[:8] for step in range(257)] == numbers["sintab"]


def test_a_product_that_overflows_keeps_its_sign():
    assert (pdp11.product_over(100, 400, 100), pdp11.product_over(100, 700, 100)) == (400, 44)
    assert (pdp11.product_over(6, -32768, 24), pdp11.product_over(6, -100, 24)) == (-2730, -25)


def test_what_does_not_fit_becomes_zero():
    assert [pdp11.to_int(Real(each)) for each in (32767.9, 32768, -32768.9, -32769)] == [32767, 0, -32768, 0]
    assert [pdp11.to_long(Real(each)) for each in (2**31 - 1, 2**31)] == [2**31 - 1, 0]


@pytest.mark.parametrize("name", CREATIONS)
def test_a_world_is_made_as_empcre_made_it(shared, name):
    run = json.loads((shared / f"langston/creations/{name}.json").read_text())
    answers, printed, size = iter(run["answers"]), [], tuple(run["size"])
    wording = ruleset(names.EDITION).wording(shared / "langston/text.dat")
    existing = dict.fromkeys(run.get("existing", ()), b"")
    creator = Creator(size, run["clock"], lambda _: next(answers, None), printed.append, wording, existing)
    files = existing | creator.run(run["args"])
    assert "".join(printed) == run["console"]
    assert run["files"] == {
        name: {"size": len(data), "sha256": hashlib.sha256(data).hexdigest()} for name, data in files.items()
    }
    if sectors := files.get(names.SECTORS) or files.get("=trial"):
        assert survey(sectors, size) == run["check"]
