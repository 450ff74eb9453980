# New rows
new_blanks:
  en: "{feature!r} is blank in {rows:,} scored row(s), and never was in training."
  zh: "{feature!r} 在 {rows:,} 个待评分行中为空，而训练时从未为空。"
far_outside:
  en: "{feature!r} lies far outside its training range, {low:.6g} to {high:.6g}, in {rows:,} scored row(s)."
  zh: "{feature!r} 在 {rows:,} 个待评分行中远超训练时的范围（{low:.6g} 至 {high:.6g}）。"
mostly_outside:
  en: "{feature!r} lies outside {low:.6g} to {high:.6g}, which held 98% of training, in {rows:,} scored rows. Check its unit."
  zh: "训练时 {feature!r} 有 98% 落在 {low:.6g} 至 {high:.6g} 之间，而 {rows:,} 个待评分行在此之外。请检查其单位。"
new_unit:
  en: "{column!r} has a sign such as % or 万 in {rows:,} row(s), and had none in training. 45% is read as 0.45, not as 45."
  zh: "{column!r} 有 {rows:,} 行带 % 或“万”等单位，而训练时没有。45% 会读作 0.45，而不是 45。"
gap_before_new_rows:
  en: "No row is dated between {last:%Y-%m-%d} and {next:%Y-%m-%d}, a longer gap than any in the study. The formulas' windows reach across it, as if it were one step. Add the dates between to the new file."
  zh: "{last:%Y-%m-%d} 与 {next:%Y-%m-%d} 之间没有任何行，间隔比研究中的都长。公式的窗口会跨过这段间隔，只当作一步。请把中间各日期的数据补入新文件。"
