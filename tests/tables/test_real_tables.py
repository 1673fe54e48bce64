"""Tables as people keep them: totals, units, codes, spellings, workbooks, and then new rows."""

import pickle
import unicodedata

import numpy as np
import pandas as pd
import pytest

from helpers.tables import prepare_table

RNG = np.random.default_rng(0)
FLATS = pd.DataFrame(
    {
        "city": np.resize(["Nîmes", "Lyon"], 60),
        "area": RNG.uniform(40, 160, 60).round(1),
        "price": RNG.permutation(900)[:60] * 1000 + 100_000,
    }
)
DAYS = pd.Series(pd.date_range("2023-01-03", periods=60, freq="6D"))


@pytest.fixture
def save(tmp_path):
    def save(frame, **options):
        frame.to_csv(tmp_path / "flats.csv", index=False, **options)
        return tmp_path / "flats.csv"

    return save


@pytest.fixture
def read(save):
    def read(frame, **settings):
        return prepare_table(save(frame), **{"target": "price", "task": "regression"} | settings)

    return read


def column(values):
    return FLATS.assign(x=np.resize(np.array(values, dtype=object), 60))


def assert_flats(table):
    assert table.X.assign(price=table.y).to_dict("list") == FLATS.to_dict("list")


@pytest.mark.parametrize(
    "total",
    [
        {"city": "合计", "area": FLATS["area"].sum(), "price": FLATS["price"].sum()},
        {"city": "Gesamt", "area": FLATS["area"].mean(), "price": FLATS["price"].sum().round(-4)},
        {"area": "Итого", "price": FLATS["price"].sum()},
    ],
    ids=["sums", "a mean and a rounded sum", "label among numbers"],
)
@pytest.mark.parametrize("place", [0, 60])
def test_a_row_that_sums_the_others_is_left_out(read, total, place):
    table = read(pd.concat([FLATS[:place], pd.DataFrame([total]), FLATS[place:]]))
    assert_flats(table)
    assert f"as a total: line {place + 2}" in repr(table)


@pytest.mark.parametrize(
    "values", [[1, 1, 1, 3] + [0] * 56, [2, -2] * 29 + [3, 3], [1] * 59 + [1000]]
)
def test_a_sum_by_chance_and_an_outlier_stay(read, values):
    assert len(read(column(values)).y) == 60


@pytest.mark.parametrize("form", ["{}㎡", "{}年", "￥{:,}", "{} km/h", "{}°C", "R$ {}", "{}％"])
def test_one_unit_on_every_value_is_a_unit(read, form):
    assert_flats(read(FLATS.assign(**{n: FLATS[n].map(form.format) for n in ("area", "price")})))


@pytest.mark.parametrize(
    ("written", "numbers"),
    [
        (["6.5万", "21500", "1.2亿"], [65_000, 21_500, 120_000_000]),
        (["6.5万元", "300元"], [65_000, 300]),
        (["１２．５", "1e-3", "2E3"], [12.5, 0.001, 2000]),
        (["0", "0.5", "10"], [0, 0.5, 10]),
        (["1", "NA"], [1, np.nan]),
    ],
)
def test_numbers_in_other_spellings(read, written, numbers):
    np.testing.assert_array_equal(read(column(written)).X["x"][: len(numbers)], numbers)


@pytest.mark.parametrize("odd", ["450g", "450", "1万5kg", "10²kg"])
def test_a_value_that_breaks_the_unit_is_named(read, odd):
    with pytest.raises(ValueError, match=f"one unit.*'{odd}' in line 61"):
        read(column([f"{n}kg" for n in range(59)] + [odd]))


@pytest.mark.parametrize(
    "values", [["1st", "2nd", "3rd"], ["02134", "94110", "00501"], ["NA", "EU", "APAC"]]
)
def test_categories_that_look_like_numbers_or_gaps_stay_as_written(read, values):
    assert read(column(values)).X["x"][:3].tolist() == values


def test_a_listing_number_is_an_identifier_but_a_quantity_that_never_repeats_is_not(read):
    distinct = RNG.choice(900_000, 60, replace=False) + 100_000
    table = read(FLATS.assign(房源编号=distinct, 客户ID=distinct, loan=distinct))
    assert list(table.X) == ["city", "area", "loan"]
    assert "identifiers: 房源编号, 客户ID" in repr(table)


@pytest.mark.parametrize("others", [["Europe", "Asia"], ["M", "F"]])
def test_na_among_words_is_missing(read, others):
    assert read(column(["NA", *others])).X["x"].isna().sum() == 20


def test_na_among_a_targets_abbreviations_is_asked_about(read):
    frame, settings = column(["NA", "EU", "APAC"]), {"target": "x", "task": "classification"}
    with pytest.raises(ValueError, match="NA could be a class or a gap"):
        read(frame, **settings)
    assert read(frame, kinds={"x": "category"}, **settings).classes == ["APAC", "EU", "NA"]
    frame = pd.concat([frame, frame.assign(area=1)])
    assert read(frame, missing=["NA"], positive="EU", **settings).classes == ["APAC", "EU"]


def test_spellings_are_merged_in_features_targets_and_groups(read):
    frame = FLATS.copy()
    frame.loc[:3, "city"] = ["NÎMES", "Ｌｙｏｎ", unicodedata.normalize("NFD", "Nîmes"), "lyon"]
    table = read(frame)
    assert_flats(table)
    assert "In city, merged with a commoner spelling: " in repr(table)
    assert "'NÎMES', 'lyon', 'Ｌｙｏｎ'" in repr(table)
    as_target = read(frame, target="city", task="classification", positive="lyon")
    assert as_target.y.tolist() == [0, 1] * 30
    shops = column([f"{word} {n}" for word in ("shop", "SHOP") for n in range(10)])
    assert read(shops, group="x").groups.max() == 9
    assert read(frame, kinds={"city": "category"}).X["city"].nunique() == 6


@pytest.mark.parametrize(
    "write",
    [
        lambda day: f"{day.year}年{day.month}月{day.day}日",
        lambda day: f"{day:%d%m%Y}",
        lambda day: f"{day:%m%d%Y}",
        lambda day: int(f"{day:%d%m%Y}"),
    ],
    ids=["Chinese", "packed", "packed, month first", "packed, zero lost"],
)
def test_dates_in_words_or_without_marks(read, write):
    times = read(FLATS.assign(sold=DAYS.map(write)), time="sold").times
    np.testing.assert_array_equal(times, DAYS.to_numpy())


def test_a_packed_date_of_six_digits_is_not_guessed(read):
    with pytest.raises(ValueError, match="'30123' in line 2 is not a clear date"):
        read(FLATS.assign(sold=DAYS.dt.strftime("%d%m%y")), time="sold")


def test_day_counts_remain_numbers(read):
    numbers = 41_001 + np.arange(60)
    assert read(FLATS.assign(sold=numbers), time="sold").times.tolist() == numbers.tolist()


@pytest.mark.parametrize("form", ["%b-%y", "%Y%m", "%Y-%m", "%m/%Y", "%B %Y", "%Y年%m月"])
def test_months_are_times(read, form):
    months = pd.date_range("1998-01-01", periods=60, freq="MS")
    table = read(FLATS.assign(sold=months.strftime(form)), time="sold")
    np.testing.assert_array_equal(table.times, months)


def test_two_digit_years_are_read_only_where_their_order_is_sure(read):
    years = FLATS.assign(sold=[f"01/31/{60 + row // 2}" for row in range(60)])
    with pytest.raises(ValueError, match="need four digits"):
        read(years, time="sold")
    days = FLATS.assign(sold=DAYS.dt.strftime("%d/%m/%y"))  # or is 15/01/23 in 2015?
    with pytest.raises(ValueError, match="set day_first"):
        read(days, time="sold")
    np.testing.assert_array_equal(read(days, time="sold", day_first=True).times, DAYS)


@pytest.mark.parametrize("form", [int, "{}:00".format])
def test_several_columns_give_the_time(read, form):
    hours = FLATS.assign(day=DAYS.repeat(12).head(60).array, hour=[*map(form, range(12))] * 5)
    table = read(hours[::-1], time=["day", "hour"])
    assert np.argsort(table.times).tolist() == list(range(60))[::-1]
    assert "hour" in table.X
    assert "share a time" not in repr(table)
    table = read(hours, time="day")
    assert "12 rows share a time. They differ in hour." in repr(table)
    assert table.series.tolist() == list(range(12)) * 5


def test_a_period_is_a_calendar_month_or_a_label(read):
    dated = FLATS.assign(sold=["2023-05-01", "2023-05-31", "2024-05-01"] * 20)
    assert read(dated, period="sold").periods.tolist() == [0, 0, 1] * 20
    assert "Periods: 2, from sold" in repr(read(dated, period="sold"))
    assert read(dated, period="city").take(np.arange(1, 5)).periods.tolist() == [1, 0, 1, 0]


@pytest.mark.parametrize("name", ["rent", "serial", "ticket", "hired"])
def test_the_order_of_the_rows_never_changes_what_a_column_is(read, name):
    frame = FLATS.assign(
        rent=FLATS["price"] // 100,
        serial=np.arange(60) * 7 % 60,
        ticket=[f"{'QX ' * (row % 3 == 0)}{7001 + 13 * row}" for row in range(60)],
        hired=DAYS.dt.strftime("%d-%b-%y"),
    )
    report = repr(read(frame.sort_values(name)))
    for line in ("Numbers: area, rent", "identifiers: serial", "text: ticket", "dates: hired"):
        assert line + "\n" in report + "\n"


def test_gaps_and_numbered_groups_report_no_spelling(read):
    shops = FLATS.assign(shop=np.arange(60) // 2)
    assert "merged" not in repr(
        prepare_table(shops, target="price", task="regression", group="shop")
    )
    assert "merged" not in repr(read(column(["flat", "house", ""])))


def test_a_second_sheet_is_named_and_can_be_chosen(tmp_path):
    path, settings = tmp_path / "flats.xlsx", {"target": "price", "task": "regression"}
    with pd.ExcelWriter(path) as book:
        FLATS.assign(area=FLATS["area"] + 1).to_excel(book, sheet_name="2023", index=False)
        FLATS.to_excel(book, sheet_name="2024", index=False)
    assert "'2023' alone, of '2023', '2024'" in repr(prepare_table(path, **settings))
    table = prepare_table(path, sheet="2024", **settings)
    assert_flats(table)
    with pytest.warns(UserWarning, match="'2023' alone"):
        table.reader.read(path)
    assert table.reader.read(path, sheet="2024")["area"].tolist() == FLATS["area"].tolist()
    with pytest.raises(ValueError, match="sheet must be one of '2023', '2024'"):
        prepare_table(path, sheet="2025", **settings)


def test_a_merged_cell_fills_its_rows_and_an_empty_cell_does_not(tmp_path):
    cities = ["Lyon"] * 30 + ["Nîmes"] * 29 + [None]
    with pd.ExcelWriter(tmp_path / "flats.xlsx") as book:
        FLATS.assign(city=cities).to_excel(book, index=False)
        book.sheets["Sheet1"].merge_cells("A2:A31")
        book.sheets["Sheet1"].merge_cells("A32:A60")
    table = prepare_table(tmp_path / "flats.xlsx", target="price", task="regression")
    assert table.X["city"].fillna("").tolist() == [city or "" for city in cities]


def test_a_workbook_with_a_cover_a_title_and_gaps(tmp_path):
    frame = FLATS.assign(sold=DAYS, rate=[1.234] * 59 + [None], code=["02134", "94110"] * 30)
    with pd.ExcelWriter(tmp_path / "flats.xlsx") as book:
        pd.DataFrame(["About these flats"]).to_excel(book, sheet_name="Cover")
        frame.to_excel(book, sheet_name="Flats", index=False, startrow=2, startcol=1)
        book.sheets["Flats"]["A1"] = "Flats sold"
    settings = {"target": "price", "task": "regression", "time": "sold", "decimal": ","}
    table = prepare_table(tmp_path / "flats.xlsx", **settings)
    expected = frame.drop(columns=["price", "sold"]).set_axis(range(4, 64))
    assert table.X.to_csv(index_label="row") == expected.to_csv(index_label="row")
    assert table.y.tolist() == FLATS["price"].tolist()
    np.testing.assert_array_equal(table.times, DAYS.to_numpy())


@pytest.fixture
def reader(save):
    frame = FLATS.assign(
        load=[f"{n},5 kg" for n in range(60)],
        region=["NA", "EU"] * 30,
        code=["02134", "94110"] * 30,
        floor=[1, 2] * 30,
    )
    settings = {"task": "regression", "missing": [-999], "kinds": {"floor": "category"}}
    table = prepare_table(save(frame, sep=";", decimal=","), target="price", **settings)
    return pickle.loads(pickle.dumps(table.reader))


NEW = {"floor": 2.0, "code": 94110, "region": "NA", "load": "1.250kg", "area": -999, "city": "LYON"}


@pytest.mark.filterwarnings("ignore:Column 'load' has values far")
def test_one_new_row_is_read_by_the_tables_rules(reader, save):
    row = pd.DataFrame([NEW | {"name": "a flat"}])
    right = NEW | {"floor": "2", "code": "94110", "load": 1250, "city": "Lyon", "name": "a flat"}
    for source in (row, save(row.astype({"floor": int}))):
        read = reader.read(source).iloc[0].to_dict()
        assert np.isnan(read["area"])
        assert read | {"area": -999} == right


def test_new_rows_that_break_the_rules_are_named(reader, save):
    row = pd.DataFrame([NEW]).astype({"floor": int})
    with pytest.raises(ValueError, match="'load' has the unit 'g', not 'kg'"):
        reader.read(save(row.assign(load="900g")))
    with pytest.raises(ValueError, match="'large' in line 2"):
        reader.read(save(row.assign(area="large")))
    with pytest.raises(ValueError, match="no column 'city'"):
        reader.read(save(row.drop(columns="city")))
    with pytest.warns(UserWarning, match="'code' has new categories: '2134'"):
        reader.read(save(row.assign(code=2134, load="5 kg")))


def test_a_lost_ten_thousand_is_an_error_and_its_conversion_is_reported(read, save):
    table = read(column(["6.5万", "0", "120万"]))
    assert "In x, '6.5万', '120万' are read as 65000.0, 1200000.0" in repr(table)
    assert table.reader.read(save(column(["7万", "0", "80000"])))["x"].max() == 80_000
    with pytest.raises(ValueError, match="'x' has small numbers without the table's 万"):
        table.reader.read(save(column(["7万", "6.5"])))


def test_every_new_row_comes_back_and_far_values_are_marked(read, save):
    reader = read(FLATS).reader
    total = {"city": "Total", "area": FLATS["area"].sum().round(1)}
    with pytest.warns(UserWarning, match="'area' has values far outside|'city' has new"):
        new = reader.read(save(pd.concat([FLATS, pd.DataFrame([total])])))
    assert reader.unfamiliar(new).to_numpy().tolist() == [[False, False]] * 60 + [[True, True]]


def test_new_rows_have_their_own_encoding_and_come_back_as_typed(save):
    frame = column(["2015年", "2020年"]).assign(city=["北京", "上海"] * 30)
    settings = {"target": "price", "task": "regression", "encoding": "gb18030"}
    reader = prepare_table(save(frame, encoding="gb18030"), **settings).reader
    path = save(frame.head(1).assign(area="80.50"))
    with pytest.raises(ValueError, match="this file's own encoding: 'utf-8'"):
        reader.read(path)
    assert reader.read(path, encoding="utf-8").iloc[0][["city", "x"]].tolist() == ["北京", 2015]
    typed = reader.read(path, encoding="utf-8", as_typed=True)
    assert typed.iloc[0][["area", "x"]].tolist() == ["80.50", "2015年"]
