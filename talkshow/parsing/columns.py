"""The columns of a table of guests, and the headings by which they are found."""

from config.formats.tables import TIMESTAMPS, Column, Header
from talkshow import rules
from talkshow.rules import weights

WITHDRAWN = (
    "withdrawn, withdrew, withdraw, cancelled, canceled, cancel, cancellation, declined, decline, "
    "dropped, pulled out, removed, no show, not attending, not coming, "
    "取消, 退出, 婉拒, 拒絕, 拒绝, 撤回, 不出席, 不參加, 不参加, 不克, 無法, 无法, "
    "報名取消, 报名取消, 確定取消, 确定取消, 確認取消, 确认取消"
)
"""These say that a guest won't appear, in a cell or as a heading."""


def _grouped(part: str) -> str:
    """Form builders head a name's parts with their group, as in `Name - First Name`."""
    groups = ["name", "name:", "your name", "full name", "guest name", "guest"]
    return ", ".join(f"{group} {part}, {group} {part} name" for group in groups)


def _has_first_names(header: Header) -> bool:
    words = set(header.words_above("name"))
    return "last" not in words and bool(words & {"first", "firstname", "given", "forename"})


COLUMNS = [
    Column(
        "name",
        "name, guest, guest name, full name, dieter, dieter name, your name, 姓名, 名字, "
        "名稱, 名称, 大名, 來賓, 来宾, 來賓姓名, 来宾姓名, 嘉賓, 嘉宾, 嘉賓姓名, 嘉宾姓名",
        supplies="the name",
        label="Name",
        vague_headings="first name, given name, forename, 暱稱, 昵称, " + _grouped("first"),
        key_words="guest name, full name, first name, name, 姓名, 名字",
        not_with="emergency, doctor, agent, company, episode, 緊急, 紧急",
    ),
    Column(
        "days",
        "days on diet, days, diet days, days dieting, days dieted, days on plan, number of days, "
        "no of days, num days, 天數, 天数, 日數, 日数, 節食天數, 节食天数, 減肥天數, 减肥天数, "
        "減重天數, 减重天数, 瘦身天數, 瘦身天数",
        supplies="the days on the diet",
        quantity=rules.DAYS,
        label="Days on diet",
        key_words="days diet, days, 天數, 天数, 幾天, 几天, 多少天",
        not_with="week, exercise, available, 每週, 每周",
    ),
    Column(
        "starting_weight",
        "starting weight, start weight, initial weight, original weight, weight at start, "
        "weight before diet, weight before diet started, weight at start of diet, "
        "pre-diet weight, weight before, starting wt, start wt, "
        "起始體重, 起始体重, 初始體重, 初始体重, "
        "原始體重, 原始体重, 開始體重, 开始体重, 原體重, 原体重, 節食前體重, 节食前体重, "
        "減肥前體重, 减肥前体重, 減重前體重, 减重前体重",
        supplies="the starting weight",
        quantity=weights.STARTING_WEIGHT,
        label="Starting weight",
        vague_headings="weight, 體重, 体重",
        key_words="starting weight, weight before, weight, weigh, 始體重, 始体重, 體重, 体重",
        not_with="goal, target, ideal, desired, current, currently, now, today, lose, lost, loss, "
        "final, show day, 目標, 目标, 理想, 目前, 現在, 现在, 當前, 当前, 後, 后",
    ),
    Column(
        "diet_start",
        "diet start date, diet start, diet started, date diet started, started diet, "
        "start date of diet, on diet since, dieting since, when did you start the diet?, "
        "when did you start your diet?, or started on, 節食開始日期, 节食开始日期, 節食開始日, "
        "节食开始日, 減肥開始日期, 减肥开始日期, 減重開始日期, 减重开始日期",
        supplies="the days on the diet",
        label="Diet start date",
        vague_headings="date started, started, start date, "
        "開始日期, 开始日期, 起始日期, 開始日, 开始日",
        key_words="when start, when started, when begin, date start, date started, day start, "
        "何時開始, 何时开始, 時候開始, 时候开始, 哪天開始, 哪天开始",
        not_with="weight, weigh, 體重, 体重",
    ),
    Column(
        "last_name",
        "last name, surname, family name, " + _grouped("last"),
        label="Last name",
        key_words="last name, surname",
        is_wanted=_has_first_names,
    ),
    Column(
        "episode_number",
        "episode number, episode no, episode id, ep, ep no, ep number, "
        "集數, 集数, 集次, 期數, 期数",
        label="Episode number",
    ),
    Column(
        "episode",
        "episode, episode title, episode name, 集別, 集别, 單集名稱, 单集名称, 場次, 场次",
        label="Episode",
        vague_headings="show, show title, data set, set, 節目, 节目, 節目名稱, 节目名称",
    ),
    Column(
        "show_date",
        "show date, date of show, episode date, air date, taping date, tape date, recording date, "
        "節目日期, 节目日期, 播出日期, 播出日, 錄影日期, 录影日期, 錄影日, 錄製日期, 录制日期",
        label="Show date",
        vague_headings="date, 日期",
    ),
    Column(
        "unit",
        "weight unit, unit, units, 單位, 单位, 體重單位, 体重单位",
        label="Unit of weight",
        aside=True,
    ),
    Column("as_of", "", label="Date that the days are as of", aside=True),
    Column("timestamp", TIMESTAMPS, aside=True),
    Column(
        "note",
        "host's note, host's notes, note for host, notes for host, 主持人備註, 主持人备注",
        label="Host's note",
        vague_headings="notes, note, 備註, 备注",
        aside=True,
    ),
    Column(
        "status",
        "status, booking status, guest status, rsvp, rsvp status, attending, attending?, "
        "attendance, withdrawn, withdrawn?, cancelled, cancelled?, canceled, canceled?, declined, "
        "狀態, 状态, 出席狀態, 出席状态, 報名狀態, 报名状态, 是否出席, 取消, 是否取消, 退出",
        label="Status (booked or withdrawn)",
        aside=True,
    ),
]
AT = {column.key: at for at, column in enumerate(COLUMNS)}
"""A table's row arrives with one cell for each of the columns, in their order."""
