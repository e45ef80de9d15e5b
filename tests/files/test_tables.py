"""Text files as people save them give the clean result, or a message that names the cause."""

import io
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import exactgeo as eg
from exactgeo.files import cells
from exactgeo.files.formats import table_of
from exactgeo.files.tables import Style, points_text

CLEAN = eg.PointSet([["1.5", "-2"], ["0.1", "400"], ["-7", "0.25"]])
SAVED = {
    "plain": "1.5,-2\n0.1,400\n-7,0.25\n",
    "no last newline": "1.5,-2\n0.1,400\n-7,0.25",
    "header": "x,y\n1.5,-2\n0.1,400\n-7,0.25\n",
    "title": "Survey; Leeds, 2024\n\nx,y\n1.5,-2\n0.1,400\n-7,0.25\n",
    "title with a number": "Year,2024\nx,y\n1.5,-2\n0.1,400\n-7,0.25\n",
    "title that starts with a number": "2024 survey\nx y\n1.5 -2\n0.1 400\n-7 0.25\n",
    "padded title": "Survey,\n,\nx,y\n1.5,-2\n0.1,400\n-7,0.25\n,\n",
    "title alone": "Survey\n1.5,-2\n0.1,400\n-7,0.25\n",
    "title over spaces": "Scan 12 of the site\nx y\n1.5 -2\n0.1 400\n-7 0.25\n",
    "comments": '# a; "b\n1.5,-2 # first\n  // c\n0.1,400\n% d\n-7,0.25\n',
    "blank rows": "\n1.5,-2\n\n \n0.1,400\n,\n-7,0.25\n\n",
    "BOM and CRLF": "\ufeff1.5,-2\r\n0.1,400\r\n-7,0.25\r\n",
    "CR": "1.5,-2\r0.1,400\r-7,0.25\r",
    "quotes": '"x; east","y"\n"1.5","-2"\n"0.1", "400"\n"-7","0.25"\n',
    "name over two lines": '"x\n(m)",y\n1.5,-2\n0.1,400\n-7,0.25\n',
    "semicolons": "1.5;-2\n0.1;400\n-7;0.25\n",
    "decimal commas": "x;y\n1,5;-2\n0,1;400\n-7;0,25\n",
    "tabs": "1.5\t-2\n0.1\t400\n-7\t0.25\n",
    "tabs and decimal commas": "1,5\t-2\n0,1\t400\n-7\t0,25\n",
    "aligned": "  1.5   -2\n  0.1  400 \n -7      0.25\t\n",
    "spaces after commas": "1.5, -2\n0.1 , 400\n-7, 0.25\n",
    "trailing separators": "x,y,\n1.5,-2,\n0.1,400\n-7,0.25,,\n",
    "empty first column": ",x,y\n,1.5,-2\n,0.1,400\n,-7,0.25\n",
    "other spellings": "3/2,−2\n.1,+4E2\n-7.,25e-2\n",
    "Excel's hint": "sep=;\nx;y\n1,5;-2\n0,1;400\n-7;0,25\n",
    "pandas index": ",x,y\n0,1.5,-2\n1,0.1,400\n2,-7,0.25\n",
    "pandas index, no names": ",0,1\n0,1.5,-2\n1,0.1,400\n2,-7,0.25\n",
    "filtered pandas index": ",x,y\n7,1.5,-2\n3,0.1,400\n4,-7,0.25\n",
    "R's write.table": '"x" "y"\n"1" 1.5 -2\n"2" 0.1 400\n"3" -7 0.25\n',
    "R's write.table, tabs": '"x"\t"y"\n"a b"\t1.5\t-2\n"c"\t0.1\t400\n"d"\t-7\t0.25\n',
    "R index, read back": '"X","x","y"\n1,1.5,-2\n2,0.1,400\n5,-7,0.25\n',
    "R index, thrice": '"","X.1","X","x","y"\n"1",1,1,1.5,-2\n"2",2,2,0.1,400\n"3",3,3,-7,0.25\n',
    "quoted title": '"Survey"\n"1.5","-2"\n"0.1","400"\n"-7","0.25"\n',
    "title of two words": "Survey, Leeds\n\nx,y\n1.5,-2\n0.1,400\n-7,0.25\n",
    "R index": '"","x","y"\n"1",1.5,-2\n"2",0.1,400\n"3",-7,0.25\n',
}
REFUSED = [
    ("", "is empty"),
    ("# nothing\n\n", "is empty"),
    ("x,y\n", "no numbers"),
    ("x|y\n1|2\n", "line 2 is '1|2'"),
    ("x,y\n1,2\n3,\n", "line 3, 2nd column (y): a value is missing"),
    ("1,\n3,4\n", "line 1, 2nd column: a value is missing"),
    (",2\n3,4\n", "line 1, 1st column: a value is missing"),
    ('x\n1\n""\n3\n', "line 3, 1st column (x): a value is missing"),
    ("nan,nan\n1,2\n", "line 1, 1st column: 'nan' is a missing"),
    ("NA\n1\n", "line 1, 1st column: 'NA' is a missing"),
    ("1,2\n#N/A,4\n", "line 2, 1st column: '#N/A' is a missing"),
    ("1,2\n#DIV/0!,4\n", "line 2, 1st column: '#DIV/0!' is a missing"),
    ("1,2\n####,4\n", "line 2, 1st column: '####' is a missing"),
    ("1,2\n3,inf\n", "line 2, 2nd column: 'inf'"),
    ("1,2\n3,1/0\n", "divides by zero"),
    ("1,2\n3,1 2/3\n", "line 2, 2nd column: '1 2/3'"),
    ("1,2\n3,1_0\n", "line 2, 2nd column: '1_0'"),
    ("1,2\n3\n5,6\n", "line 2 has 1 cell, not 2"),
    ("1,2\n3,4,5\n", "line 2 has 3 cells, not 2"),
    ("1,2\n3,4\nEnd\n", "line 3 has 1 cell"),
    ("1,2O\n3,4\n", "line 1, 2nd column: '2O' is not a number"),
    ("l,2\n3,4\n", "line 1, 1st column: 'l' is not a number"),
    ("1O\n3\n", "line 1, 1st column: '1O' is not a number"),
    ("x,y\n1,2\nx,y\n3,4\n", "line 3, 1st column (x): 'x' is not a number"),
    ("x,kind\n1,a\n2,b\n", "2nd column (kind): 'a' is in a column of text"),
    ("a,1\nb,2\n", "line 1, 1st column: 'a' is in a column of text"),
    ("0,1\n2.5,3\n", "write its 0 as 0.0 or pass"),
    ("Title\n0,1,2\n2.5,3,4\n", "line 2: '0,1,2' is ambiguous"),
    ("0\n2.5\n3.0\n", "'0' is ambiguous"),
    ("name,x\na,1\nb,2\nTotal,3\n", "line 4 may be a total"),
    ('x\n""\n1\n', "line 2, 1st column (x): a value is missing"),
    ("0\n1\n10\n", "'0' is ambiguous"),
    ("name,0\nbob,2.5\n", "'name,0' is ambiguous"),
    ("x,y\nm,m\n1,2\n", "line 1 may be the header, and so may line 2"),
    ("x\nunknown\n1\n", "line 1 may be the header, and so may line 2"),
    ('"X","height","mass"\n1,5,6\n2,7,8\n', "1st column (X): this column may be a row index"),
    ("x,y\n1,5,2,5\n", "2 names, but line 2 has 4 cells"),
    ("mass\n1,5\n2,5\n", "decimal comma needs semicolons or tabs"),
    ("1,5 2,5\n3,5 4,5\n", "decimal comma needs semicolons or tabs"),
    ('"1,5","2,5"\n', "decimal comma needs semicolons or tabs"),
    ("x y\n1 0.5 2\n2 1.5 3\n", "2 names, but line 2 has 3 cells"),
    ("1,234\t5\n", "'1,234' is ambiguous, as its comma may group thousands"),
    ("1.234;5\n", "'1.234' is ambiguous, as its point may group thousands"),
    ("1,5;1.234\n", "2nd column: '1.234' is ambiguous"),
    ("1,2;\n3,4;\n", "may separate two cells"),
    (",x\n7.5,1\n3,2\n", "may be a row index"),
    ('1,2\n"3,4\n5,6\n', "line 2: a quote is never closed"),
    ('1,2\n"3"4,5\n', "line 2: bad quotes"),
]


@pytest.fixture(params=["one by one", "in bulk"])
def read(request, tmp_path, monkeypatch):
    monkeypatch.setattr(cells, "BULK_CELLS", 0 if request.param == "in bulk" else 10**9)

    def read(content, *columns, **options):
        path = tmp_path / "p.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return eg.read_points(path, *columns, **options)

    return read


@pytest.mark.parametrize("way", SAVED)
def test_saved_files_give_the_clean_points(read, way):
    points = read(SAVED[way])
    assert points == CLEAN
    assert points.reading == "decimal"


@pytest.mark.parametrize("command", ["icp", "kmeans"])
def test_saved_files_give_the_clean_result(cli, tmp_path, command):
    (tmp_path / "b.csv").write_text("1,1\n2,300\n")
    other = ["b.csv"] if command == "icp" else ["--init", "b.csv"]
    results = []
    for content in SAVED.values():
        (tmp_path / "a.csv").write_bytes(content.encode())
        results.append({**cli(command, "a.csv", *other, "--json").json, "inputs": None})
    assert results == [results[0]] * len(SAVED)
    for content, words in REFUSED:
        (tmp_path / "a.csv").write_bytes(content.encode())
        assert cli(command, "a.csv", *other).refused(words), content


@pytest.mark.parametrize(("content", "words"), REFUSED)
def test_refusals_name_the_file_and_the_cause(read, content, words):
    with pytest.raises(eg.InputError, match=r"p\.csv") as refusal:
        read(content)
    assert words in str(refusal.value)


@pytest.mark.parametrize("separator", ",;\t")
def test_excels_hint_above_one_column(read, separator):
    assert read(f"sep={separator}\nx\n1.5\n2\n") == [(1.5,), (2,)]


def test_excels_hint_says_that_a_comma_separates_nothing(read):
    assert read("sep=;\n1,5\n2,5\n", decimal="comma") == [(1.5,), (2.5,)]
    with pytest.raises(eg.InputError, match=r"line 2.*--decimal comma"):
        read("sep=;\n1,5\n2,5\n")


def test_other_encodings(read):
    assert read("Länge,Höhe\n1,2\n".encode("cp1252")) == [(1, 2)]
    for encoding in "utf-16-le", "utf-16-be":
        assert read("\ufeffLänge\tHöhe\r\n1\t2\r\n".encode(encoding), columns="Höhe") == [(2,)]
        with pytest.raises(eg.InputError, match="UTF-16 with no byte-order mark"):
            read("1,2\n".encode(encoding))


def test_everything_left_out_is_recorded(read):
    points = read("Survey\n# made up\n,x,y\n\n0,1,2\n")
    assert points.summary().endswith(
        "p.csv: 1 row of 2, read as decimal text; columns x, y; 1 title row skipped; "
        "header on line 3; 1 comment skipped; 1 blank row skipped; row index left out"
    )


@pytest.mark.parametrize("cell", ["a;b", "Gate 3 #2", "a\tb", "4; 5 or 6", "lot;4", "#2"])
def test_a_cell_of_text_may_hold_anything(read, cell):
    expected = [(1, 2), (3, 4)]
    assert read(f"x,note,y\n1,{cell},2\n3,{cell},4\n", columns="x,y") == expected
    assert read(f"1,2,{cell}\n3,4,{cell}\n", columns="0,1") == expected


def test_a_column_named_x_that_is_no_index(read):
    assert read('"X","Y"\n1,5\n2,7\n') == read("X,b\n1,5\n2,7\n", columns="X,b")
    assert read("X,x\n0.5,1\n") == [(0.5, 1)]


def test_a_first_row_of_missing_values_is_no_header(read):
    with pytest.raises(eg.InputError, match="line 1, 2nd column: 'NA' is a missing"):
        read("a,NA,NA\nb,1,2\n", columns="1,2")
    assert read("a,NA,NA\nb,1,2\n", columns="1,2", drop_missing=True).dropped == [0]
    assert read("name,NA,EU\nb,1,2\n", columns="NA") == [(1,)]


def test_drop_missing_counts_what_it_leaves_out(read):
    points = read("x,y,z\n,2,0\n1,2,NA\n3,nan,0\n#N/A,4,0\n5,6,0\n", "x,y", drop_missing=True)
    assert (points, points.dropped) == ([(1, 2), (5, 6)], [0, 2, 3])
    assert "3 rows with a missing value left out" in points.summary()
    for content, words in ("1\ninf\n", "infinite"), ("1\n2O\n", "2O"), ("1,\n,2\n", "has only"):
        with pytest.raises(eg.InputError, match=words):
            read(content, drop_missing=True)


def test_options_settle_what_is_ambiguous(read):
    assert read("0,1\n2,3\n", header=True) == [(2, 3)]
    assert read("0,1\n2,3\n", header=False) == [(0, 1), (2, 3)]
    assert read("2019,2020\n2,3\n", header=True, columns="2020") == [(3,)]
    assert read("id,2020\n2,3\n", header=True) == [(2, 3)]
    assert read("x,y\n2,3\n", header=True) == read("x,y\nm,m\n2,3\n", header=True) == [(2, 3)]
    assert read("1,2,3\n", decimal="comma") == [(1, 2, 3)]
    assert read('"1,5","2"\n', decimal="comma") == read("1,5 2\n", decimal="comma") == [(1.5, 2)]
    assert read("1.234;5\n", decimal="point") == eg.PointSet([["1.234", 5]])
    assert read("mass\n1,5\n2\n", decimal="comma") == eg.PointSet(["1.5", 2])
    assert read("1,234;5\n") == read("1,234\t0,5e1\n") == eg.PointSet([["1.234", 5]])
    with pytest.raises(eg.InputError, match="3 names, but line 2 has 2 cells"):
        read("7,8,y\n2,3\n", header=True, columns="y")
    for bad in ({"header": False}, {"header": 0}, {"decimal": "dot"}):
        with pytest.raises(eg.InputError):
            read("x,y\n2,3\n", **bad)


@pytest.mark.parametrize("content", ["0\n", "0.0\n1\n", "0,1\n1/2,3\n"])
def test_what_shows_that_a_first_row_of_0_1_is_data(read, content):
    assert read(content)[0][0] == 0


@pytest.mark.parametrize("columns", ["y,x", " Y , X", "2,1", ["y", 1], np.array([2, 1])])
def test_columns_by_name_or_number(read, columns):
    points = read('kind,x,y,note\na,1,2,"b,\nc"\nd,3,4,\n', columns=columns)
    assert points == [(2, 1), (4, 3)]
    assert points.columns == ["y", "x"]


def test_column_ranges_and_mistakes(read):
    assert read("a,1,2,3\nb,4,5,6\n", columns="1-2") == [(1, 2), (4, 5)]
    assert read("# x y\n1 2\n", columns="y") == [(2,)]
    mistakes = {"z": "its columns are x, y, y", "3": "0 to 2", "y": "several", "0,x": "only once"}
    for columns, words in mistakes.items():
        with pytest.raises(eg.InputError, match=words):
            read("x,y,y\n1,2,3\n", columns=columns)


@pytest.mark.parametrize("content", ["id,0,1\n7,2,3\n", "kind,0,1\na,2,3\n", "id,5,6\n7,2,3\n"])
def test_picking_columns_does_not_turn_a_header_into_a_point(read, content):
    with pytest.raises(eg.InputError, match="header=True"):
        read(content, columns="1,2")


def test_what_numpy_and_pandas_write(read):
    values = np.random.default_rng(0).normal(size=(50, 3)) * [1e-9, 1, 1e9]
    stream = io.StringIO()
    np.savetxt(stream, values, header="a b c")
    frame = pd.DataFrame(values)
    for content in (stream.getvalue(), frame.to_csv(), frame.to_csv(sep=";", decimal=",")):
        assert (read(content).to_numpy() == values).all()


@given(st.integers(1, 3), st.data())
def test_written_points_read_back_with_no_option(width, data):
    number = st.integers(0, 2) | st.fractions()
    rows = data.draw(st.lists(st.lists(number, min_size=width, max_size=width), max_size=4))
    for points in (eg.PointSet([range(width), *rows]), eg.PointSet([*rows, range(width)])):
        written = points_text(points)
        table = table_of(written.encode(), "p.csv", Style())
        assert table.points() == points
        assert eg.PointSet([map(Fraction, row.split(",")) for row in written.split()]) == points


DECIMAL = st.from_regex(
    r"[+-]?([0-9]{1,21}\.?[0-9]{0,21}|\.[0-9]{1,3})([eE][+-]?[0-9]{1,3})?", fullmatch=True
)
WHOLE = st.sampled_from([255, 9999, 10**5, 10**18, 2**64]).flatmap(lambda n: st.integers(0, n))


@given(st.lists(st.tuples(*[DECIMAL | WHOLE.map(str) | st.just("1/3")] * 2), min_size=1), st.data())
def test_bulk_reading_equals_the_decimal_values(rows, data):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cells, "BULK_CELLS", 0)
        patch.setattr(cells, "_BLOCK_CHARACTERS", data.draw(st.sampled_from([1, 40, 10**6])))
        content = "x,y\n" + "\n".join(map(",".join, rows))
        points = table_of(content.encode(), "p.csv", Style()).points()
    assert points == eg.PointSet([map(Fraction, row) for row in rows])


def test_a_large_file_names_its_one_bad_cell(read):
    with pytest.raises(eg.InputError, match="line 4001, 2nd column: '1-2'"):
        read("1.5,2\n" * 4000 + "3,1-2\n")


def test_limits(read, monkeypatch):
    assert read("1" + "0" * 5000) == [(10**5000,)]
    with pytest.raises(eg.LimitError, match=r"line 2, 1st column: .*--max-digits"):
        read("1\n1e999999999\n")
    monkeypatch.setattr(eg.limits, "max_bytes", 1000)
    with pytest.raises(eg.LimitError, match="--max-bytes"):
        read("1\n" * 501)
    with pytest.raises(eg.LimitError, match="exponents written out"):
        read("1e600\n" * 2)


@pytest.mark.parametrize(
    "cell",
    ["-0.000999999999999999999", "0.9999999999999999999", "9223372036854775808", "1.5e-30", "2e25"],
)
def test_long_decimals_keep_every_digit(tmp_path, cell):
    cells = [cell, "0.12345678901234567"] * 3000
    (path := tmp_path / "long.csv").write_text("\n".join(cells))
    points = eg.read_points(path)
    assert [x for (x,) in points] == list(map(Fraction, cells))
    assert points.to_numpy().ravel().tolist() == list(map(float, cells))
