import numpy as np
import pandas as pd
import pytest

from helpers.tables import folds_for, prepare_table

ROWS = np.arange(90)
CLEAN = pd.DataFrame(
    {
        "spend": ROWS * 37 % 90 * 101.25 - 500,
        "city": np.array(["Köln", "Paris, TX", "None"])[ROWS % 3],
        "left": np.where(ROWS % 4 == 0, "yes", "no"),
    }
)
CSV = CLEAN.to_csv(index=False, lineterminator="\n")
DAYS = pd.Series(pd.date_range("2024-01-01", periods=90)[::-1])


def prepare(source, **settings):
    usual = {"target": "left", "task": "classification", "positive": "yes"}
    return prepare_table(source, **usual | settings)


def changed(name, value, row=5):
    return CLEAN.assign(**{name: CLEAN[name].astype(object).mask(row == ROWS, value)})


def spelt(form):
    return CLEAN.assign(spend=CLEAN["spend"].map(form))


@pytest.fixture
def save(tmp_path):
    def save(text, encoding="utf-8", name="table.csv"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save


def assert_clean(table):
    assert table.X.to_dict("list") == CLEAN[["spend", "city"]].to_dict("list")
    assert table.y.tolist() == (ROWS % 4 == 0).tolist()


SAME_FILES = {
    "plain": CSV,
    "Windows": "\ufeff" + CSV.replace("\n", "\r\n"),
    "semicolons and decimal commas": CLEAN.to_csv(index=False, sep=";", decimal=","),
    "tabs": CLEAN.to_csv(index=False, sep="\t"),
    "titles": "Customers, 2024\n\n" + CSV,
    "empty rows and columns": CSV.replace("\n", ",,\n,,,,\n"),
    "padding": CSV.replace(",no", ", no ").replace(",left", ", left "),
    "a no-break space": CSV.replace(", TX", ",\xa0TX", 1),
    "row numbers": CLEAN.to_csv(),
    "R's row names": CLEAN.to_csv(sep="\t").removeprefix("\t"),
    "brackets": spelt(lambda x: f"(${-x:,.2f})" if x < 0 else f"${x:,.2f}").to_csv(index=False),
    "a trailing minus": spelt(lambda x: f"{abs(x)}{'-' * (x < 0)}").to_csv(index=False),
    "a total": CSV + "Total,,23\n",
    "a repeated header": CSV + "spend,city,left\n",
    "a row with no target": CSV + "1.5,Rome,N/A\n",
    "currency": spelt("${:,.2f}".format).to_csv(index=False),
    "a unit": spelt("{} kg".format).to_csv(index=False),
    "spaces and true minus": spelt(
        lambda x: f"{x:,.2f}".translate(str.maketrans(",.-", "\xa0,−"))
    ).to_csv(index=False),
}


@pytest.mark.parametrize("kind", SAME_FILES)
def test_files_as_people_save_them_read_alike(save, kind):
    assert_clean(prepare(save(SAME_FILES[kind])))


@pytest.mark.parametrize(
    ("late", "read"),
    [("00501", "00501"), (' "00501"', "00501"), ("1.000", 1), ("1 234", 1234), ("n/a", np.nan)],
)
def test_one_late_cell_counts_as_much_as_the_first(save, late, read):
    text = "x,left\n" + "94110,yes\n10001,no\n" * 100 + f"{late},no\n"
    np.testing.assert_equal(prepare(save(text)).X["x"].iloc[-1], read)


def test_a_cell_with_line_breaks_may_look_like_rows(save):
    table = prepare(save(CSV.replace("Köln", '"a\n1,b,no\n\nc"', 1)))
    assert table.X["city"].iloc[0] == "a 1,b,no c"
    assert table.X.index.tolist() == [2, *range(6, 95)]


def test_long_identifiers_with_a_gap_tell_rows_apart(save):
    rows = [f"{10**17 + row if row else ''},{row % 3},{row % 2}" for row in range(90)]
    table = prepare(save("\n".join(["id,x,left", *rows])), positive=1)
    assert "repeat" not in repr(table)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_asked_for_and_then_read(save, encoding):
    with pytest.raises(ValueError, match="not in the encoding 'utf-8'"):
        prepare(save(CSV, encoding))
    assert_clean(prepare(save(CSV, encoding), encoding=encoding))


def test_a_dataframe_of_any_types_is_read_and_not_changed():
    frame = CLEAN.astype({"spend": "Float64", "city": "category"}).set_axis([7] * 90)
    before = frame.copy()
    assert_clean(prepare(frame))
    assert_clean(prepare(frame.astype(str)))
    pd.testing.assert_frame_equal(frame, before)


@pytest.mark.parametrize("mark", [".", ","])
def test_a_mark_with_two_readings_is_never_guessed(save, mark):
    frame = CLEAN.assign(spend=[f"1{mark}{row:03}" for row in ROWS % 40 * 25])
    path = save(frame.to_csv(index=False, sep=";"))
    with pytest.raises(ValueError, match=f"'1{mark}000' in line 2.*Set decimal"):
        prepare(path)
    assert prepare(path, decimal=mark).X["spend"].iloc[1] == 1.025
    assert prepare(path, decimal=".,".replace(mark, "")).X["spend"].iloc[1] == 1025
    path = save(frame.assign(rate=f"0{mark}5").to_csv(index=False, sep=";"))
    assert prepare(path).X["spend"].iloc[1] == 1.025


@pytest.mark.parametrize("value", ["", "N/A", "-", -999, "-999.000", "-999,0", "unknown", np.inf])
def test_missing_values_stay_missing_and_are_counted(value):
    table = prepare(changed("spend", value), missing=[-999, "Unknown", "inf"])
    assert np.flatnonzero(table.X["spend"].isna()).tolist() == [5]
    assert "spend (1 missing)" in repr(table)


def test_useless_and_dangerous_columns_are_left_out_and_named():
    extras = {"serial": ROWS + 1000, "ShopId": ROWS % 9, "acid": ROWS % 7, "one": 1, "day": DAYS}
    frame = CLEAN.assign(note=[f"call {row}" for row in ROWS], **extras)
    table = prepare(frame, drop="city")
    assert list(table.X) == ["spend", "acid"]
    for line in ("identifiers: serial, ShopId", "dates: day", "text: note", "empty: one"):
        assert line in repr(table)
    X = prepare(frame, kinds={"serial": "number", "acid": "category"}).X
    assert (X["serial"].iloc[1], X["acid"].iloc[1]) == (1001, "1")


@pytest.mark.parametrize(
    ("labels", "positive", "classes"),
    [
        ([0, 1], None, ["0", "1"]),
        (["FALSE", "TRUE"], None, ["FALSE", "TRUE"]),
        ([False, True], True, ["False", "True"]),
        (["2.0", "1.0"], 1, ["2", "1"]),
        (["-", "+"], "+", ["-", "+"]),
        (["a", "b", "c"], "B", ["a or c", "b"]),
        ([2, 9, 10], None, ["2", "9", "10"]),
    ],
)
def test_labels_are_coded(labels, positive, classes):
    table = prepare(CLEAN.assign(left=np.resize(labels, 90)), positive=positive)
    assert table.classes == classes
    assert table.y[:2].tolist() == [0, 1]


def test_rows_that_differ_in_any_column_of_the_file_are_not_copies():
    survey = pd.concat([CLEAN] * 3).assign(respondent_id=range(270))
    for table in (prepare(survey), prepare(survey, drop=["respondent_id"])):
        assert (len(table.y), table.groups) == (270, None)
        assert "repeat" not in repr(table)


def test_rows_that_repeat_their_identifier_too_are_left_out_as_copies():
    named = CLEAN.assign(customer_id=ROWS)
    table = prepare(pd.concat([named, named.head(3)]))
    assert_clean(table)
    assert "every column: 3. They are left out" in repr(table)


def test_a_few_repeats_and_those_of_coarse_columns_stay_and_make_no_groups():
    for frame in (pd.concat([CLEAN, CLEAN.head(3)]), CLEAN.drop(columns="spend")):
        table = prepare(frame)
        assert (len(table.y), table.groups) == (len(frame), None)
        assert "separate cases" in repr(table)


def test_many_repeats_that_nothing_explains_are_asked_about():
    twice = pd.concat([CLEAN.assign(serial=ROWS)] * 2)
    with pytest.raises(ValueError, match=r"every column: 90.*set repeats"):
        prepare(twice)
    assert_clean(prepare(twice, repeats="copies"))
    assert len(prepare(twice, repeats="cases").y) == 180


@pytest.mark.parametrize(
    "form",
    [
        *["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%y %H:%M", "%d %b %Y", "%Y%m%d", "%d-%b-%y"],
        *["%Y-%m-%dT10:00:00.5Z", "%Y-%m-%d 10:00+01:00", "%a, %B %d, %Y 1:05 PM"],
    ],
)
def test_dates_are_ordered_by_time_and_not_by_spelling(form):
    table = prepare(CLEAN.assign(day=DAYS.dt.strftime(form)), time="day")
    assert np.argsort(table.times).tolist() == ROWS[::-1].tolist()


def test_day_and_month_are_never_guessed():
    frame = CLEAN.assign(day=np.resize(["01/02/2024", "02/01/2024"], 90))
    with pytest.raises(ValueError, match="set day_first"):
        prepare(frame, time="day")
    assert prepare(frame, time="day", day_first=True).times[0] == np.datetime64("2024-02-01")
    assert prepare(frame, time="day", day_first=False).times[0] == np.datetime64("2024-01-02")


REGRESSION = {"task": "regression", "positive": None}


@pytest.mark.parametrize(
    ("frame", "settings", "message"),
    [
        (CLEAN, {"target": "Lefft"}, "no column 'Lefft'.*Did you mean 'left'"),
        (CLEAN, {"drop": ["cty"]}, "drop: There is no column 'cty'.*Did you mean 'city'"),
        (CLEAN, {"drop": ["left"]}, "names 'left', which is the target"),
        (CLEAN, {"drop": ["spend", "city"]}, "no column to predict from"),
        (CLEAN, {"task": "regresion"}, "task must be"),
        (CLEAN, {"kinds": {"city": "text"}}, "must be one of 'number', 'category'"),
        (CLEAN, {"kinds": {"city": "number"}}, "'city' has values that do not read as numbers"),
        (CLEAN, {"positive": None}, "'no', 'yes': set positive"),
        (CLEAN, {"positive": 1}, "'no', 'yes': set positive.*not 1"),
        (CLEAN, {"target": "spend"}, "set task to 'regression'"),
        (CLEAN, {"target": "spend", "task": "regression"}, "set it to None"),
        (CLEAN, REGRESSION, "regression target must be a number"),
        (CLEAN.assign(left=ROWS % 2), REGRESSION, "Set task to 'classification'"),
        (CLEAN.assign(left="yes"), {}, "one class only"),
        (CLEAN.assign(left=ROWS < 4), {"positive": True}, "too few rows of class 'True': 4"),
        (CLEAN.head(30), {}, "has 30 rows with a target"),
        (CLEAN.head(0), {}, "has 0 rows with a target"),
        (CLEAN.set_axis(["a", "a", "left"], axis=1), {}, "more than one column named 'a'"),
        (changed("spend", np.inf), {}, "'spend' has inf in line 7"),
        (changed("spend", "<0.1"), {}, "'<0.1' in line 7"),
        (changed("spend", "12%"), {}, "'12%' in line 7"),
        (changed("spend", "2,5"), {}, "'2,5' in line 7"),
        (CLEAN.assign(spend=np.resize(["$5", "€7"], 90)), {}, "do not read as numbers"),
        (changed("city", ""), {"group": "city"}, "'city' must have no gaps.* line 7"),
        (CLEAN, {"group": "city"}, "has 3 groups"),
        (CLEAN, {"group": "city", "time": "spend"}, "not both"),
        (CLEAN.assign(day="March"), {"time": "day"}, "'March' in line 2 is not a clear date"),
        (CLEAN.assign(day=["13/01/24", "01/13/24"] * 45), {"time": "day"}, "'01/13/24' in line 3"),
        (CLEAN.assign(day=["13/01/24", "2024-01-02"] * 45), {"time": "day"}, "unlike the others"),
    ],
)
def test_a_bad_table_or_setting_is_named(save, frame, settings, message):
    with pytest.raises(ValueError, match=message):
        prepare(save(frame.to_csv(index=False)), **settings)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n", "empty file"),
        (CSV + "1,5,Rome,no\n", "Line 92 has 4 of the header's 3"),
        (CSV.split("\n", 1)[1], "The first row looks like data"),
        (CSV + '1.5,"Rome,\nItaly",no\n2.5,no\n', "Line 94 has 2"),
        (CSV + "1.5,no\n", "Line 92 has 2 of the header's 3"),
        (CSV + '1.5,"Rome,no\n2.5,Oslo,no\n', "Line 92 is not valid CSV"),
    ],
    ids=["empty", "long row", "no header", "after a cell of two lines", "short row", "open quote"],
)
def test_a_broken_file_is_named(save, text, message):
    with pytest.raises(ValueError, match=message):
        prepare(save(text))


def test_what_is_not_a_csv_file_is_refused(save, tmp_path):
    with pytest.raises(FileNotFoundError, match="there is no file"):
        prepare(tmp_path / "absent.csv")
    with pytest.raises(ValueError, match="Save it as 'CSV UTF-8'"):
        prepare(save("PK", name="book.xlsx"))


@pytest.mark.parametrize("setting", ["group", "time"])
def test_folds_keep_groups_and_times_whole_and_start_with_each_class(setting):
    table = prepare(CLEAN.assign(unit=ROWS // 3), **{setting: "unit"})
    folds = folds_for(table)
    assert len(folds) == 5
    for train, validation in folds:
        assert not set(train // 3) & set(validation // 3)
        assert table.y[train[:2]].tolist() == [0, 1]
        assert setting == "group" or train.max() < validation.min()


def test_a_part_that_is_one_giant_group_is_refused():
    table = prepare(CLEAN.assign(shop=np.minimum(ROWS, 12)), group="shop")
    with pytest.raises(ValueError, match="One group fills a whole part"):
        table.take(ROWS[12:])


def test_a_large_table_gets_three_folds():
    table = prepare(CLEAN).take(np.resize(ROWS, 20_000))
    assert len(folds_for(table)) == 3


def test_folds_that_cannot_be_made_say_why():
    with pytest.raises(ValueError, match="too few distinct times"):
        folds_for(prepare(CLEAN.assign(year=ROWS // 30), time="year"))
    late = CLEAN.assign(day=ROWS, left=np.where(ROWS > 60, "yes", "no"))
    with pytest.raises(ValueError, match="no row of the class 'yes'"):
        folds_for(prepare(late, time="day"))


def test_folds_of_groups_keep_the_classes_shares():
    shops = CLEAN.assign(shop=ROWS // 2, left=np.where(ROWS < 20, "yes", "no"))
    table = prepare(shops, group="shop")
    assert [table.y[rows].sum() for _, rows in folds_for(table)] == [4] * 5


def test_folds_in_time_have_like_sizes_when_the_times_do_not():
    table = prepare(CLEAN.assign(day=np.where(ROWS < 70, ROWS // 3, ROWS)), time="day")
    assert [len(rows) for _, rows in folds_for(table)] == [9, 9, 9, 9, 9]


def test_small_decimals_keep_all_their_digits(save):
    values = (ROWS + 1) / 7e18
    path = save(CLEAN.assign(spend=[f"{value:.40f}" for value in values]).to_csv(index=False))
    table = prepare(path)
    assert table.X["spend"].tolist() == table.reader.read(path)["spend"].tolist() == [*values]


def test_identifiers_that_are_equal_as_decimals_are_not_copies(save):
    people = CLEAN.assign(id=[f"{row}.1" for row in ROWS])
    path = save(pd.concat([people, people[:1].assign(id="0.10")]).to_csv(index=False))
    assert len(prepare(path).X) == 91


def test_a_time_without_a_zone_does_not_take_the_zone_of_another_row():
    texts = DAYS.dt.strftime("%Y-%m-%d 00:00").mask(ROWS == 0, f"{DAYS[0]:%Y-%m-%d} 08:00+08:00")
    assert list(prepare(CLEAN.assign(day=texts), time="day").times) == list(DAYS)
