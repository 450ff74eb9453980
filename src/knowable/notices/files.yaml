# Reading
utc_times:
  en: "{file}: column {column!r} holds times in UTC, such as {example}, and is dated by them. Where the data are from, that may be another day: set time_zone, such as Asia/Shanghai, or UTC to keep these dates."
  zh: "{file}：列 {column!r} 的时间以 UTC 存储（如 {example}），日期也按 UTC 计，可能与当地日期相差一天。请设置 time_zone（如 Asia/Shanghai）；若确应按 UTC 计，请设为 UTC。"
replaced_header:
  en: "{file}, row {row} ({start}) is left out as a heading, and the names are taken from columns."
  zh: "{file} 第 {row} 行（{start}）是表头，未读入；列名取自 columns。"
shadowed_braces:
  en: "{file}: the files have their own column {names}, which is read in place of the name in braces. To use the path's, give it another name."
  zh: "{file}：文件中已有列 {names}，已读取该列，而未采用花括号所匹配的内容。若要采用路径中的值，请另取一个名字。"
description_row:
  en: "{file}, row {row} ({start}) is left out as a description of the columns."
  zh: "{file} 第 {row} 行（{start}）是对各列的说明，未读入。"
totals_row:
  en: "{file}, row {row} ({start}) is left out as a row of totals."
  zh: "{file} 第 {row} 行（{start}）是合计行，未读入。"
repeated_columns:
  en: "{file}: columns that share a name are left out: {names}."
  zh: "{file}：以下重名的列未读入：{names}。"
