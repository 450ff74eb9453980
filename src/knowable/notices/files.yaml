# Reading
ambiguous_encoding:
  en: "{file} is valid both as UTF-8 and as GBK, and is read as UTF-8. If its names look garbled, set encoding to gbk."
  zh: "{file} 按 UTF-8 和 GBK 都能解码，已按 UTF-8 读取。若出现乱码，请把 encoding 设为 gbk。"
description_row:
  en: "{file}, row {row} ({start}) is left out as a description of the columns."
  zh: "{file} 第 {row} 行（{start}）是对各列的说明，未读入。"
totals_row:
  en: "{file}, row {row} ({start}) is left out as a row of totals."
  zh: "{file} 第 {row} 行（{start}）是合计行，未读入。"
repeated_columns:
  en: "{file}: columns that share a name are left out: {names}."
  zh: "{file}：以下重名的列未读入：{names}。"
