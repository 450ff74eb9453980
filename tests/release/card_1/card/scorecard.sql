-- The table features needs a column for each feature, derived ones included.
-- Numbers must be numbers, in the units that the bins show, with NULL for your own codes for missing.
-- A number of over 6 digits needs a column that holds it whole: double precision or decimal, not real.
-- Categories must be spelt as the bins show them, and compared case-sensitively.
--   'gap': a number
--   'asked': a number
--   'burden': a number
--   'use': a category
WITH card_0 AS MATERIALIZED (SELECT features.*,
CASE
  WHEN CAST(features."gap" AS DOUBLE PRECISION) IS NULL OR ABS(CAST(features."gap" AS DOUBLE PRECISION)) > 1e308 THEN 136
  WHEN CAST(features."gap" AS DOUBLE PRECISION) <= -30.5e0 THEN 192
  WHEN CAST(features."gap" AS DOUBLE PRECISION) <= -8.5e0 THEN 178
  WHEN CAST(features."gap" AS DOUBLE PRECISION) <= 18.5e0 THEN 157
  WHEN CAST(features."gap" AS DOUBLE PRECISION) <= 46.5e0 THEN 143
  WHEN CAST(features."gap" AS DOUBLE PRECISION) <= 66.5e0 THEN 136
  WHEN CAST(features."gap" AS DOUBLE PRECISION) <= 82.5e0 THEN 123
  WHEN CAST(features."gap" AS DOUBLE PRECISION) <= 108.5e0 THEN 117
  ELSE 113
END AS card_points_1,
CASE
  WHEN CAST(features."asked" AS DOUBLE PRECISION) IS NULL OR ABS(CAST(features."asked" AS DOUBLE PRECISION)) > 1e308 THEN 136
  WHEN CAST(features."asked" AS DOUBLE PRECISION) <= 0.5e0 THEN 145
  WHEN CAST(features."asked" AS DOUBLE PRECISION) <= 1.5e0 THEN 140
  WHEN CAST(features."asked" AS DOUBLE PRECISION) <= 2.5e0 THEN 129
  ELSE 125
END AS card_points_2,
CASE
  WHEN CAST(features."burden" AS DOUBLE PRECISION) IS NULL OR ABS(CAST(features."burden" AS DOUBLE PRECISION)) > 1e308 THEN 136
  WHEN CAST(features."burden" AS DOUBLE PRECISION) <= 0.01674e0 THEN 164
  WHEN CAST(features."burden" AS DOUBLE PRECISION) <= 0.02178e0 THEN 157
  WHEN CAST(features."burden" AS DOUBLE PRECISION) <= 0.02358e0 THEN 144
  WHEN CAST(features."burden" AS DOUBLE PRECISION) <= 0.0255e0 THEN 141
  WHEN CAST(features."burden" AS DOUBLE PRECISION) <= 0.03138e0 OR CAST(features."burden" AS DOUBLE PRECISION) = 0.031380001455545425e0 THEN 137
  WHEN CAST(features."burden" AS DOUBLE PRECISION) <= 0.04626e0 THEN 132
  WHEN CAST(features."burden" AS DOUBLE PRECISION) <= 0.05802e0 THEN 120
  ELSE 108
END AS card_points_3,
CASE
  WHEN features."use" IS NULL OR LOWER(TRIM(CAST(features."use" AS CHAR(106)), ' 	
  ​ 　﻿')) IN ('', '#div/0!', '#n/a', '#name?', '#null!', '#num!', '#ref!', '#value!', '-', '-"', '--', '---', '<na>', '\n', 'n/a', 'nan', 'null', '–', '––', '–––', '—', '——', '———', '－', '－－', '－－－') THEN 136
  WHEN TRIM(CAST(features."use" AS CHAR(106)), ' 	
  ​ 　﻿') IN ('汽车') THEN 150
  WHEN TRIM(CAST(features."use" AS CHAR(106)), ' 	
  ​ 　﻿') IN ('O''Neil') THEN 145
  WHEN TRIM(CAST(features."use" AS CHAR(106)), ' 	
  ​ 　﻿') IN ('other') THEN 133
  WHEN TRIM(CAST(features."use" AS CHAR(106)), ' 	
  ​ 　﻿') IN ('a<b') THEN 115
  ELSE 136
END AS card_points_4
FROM features),
card_1 AS MATERIALIZED (SELECT *, CASE
  WHEN card_points_1 = 113 THEN 'gap'
  WHEN card_points_1 = 117 THEN 'gap'
  WHEN card_points_1 = 123 THEN 'gap'
  WHEN card_points_1 = 136 THEN 'gap'
  WHEN card_points_3 = 108 THEN 'burden'
  WHEN card_points_1 = 143 THEN 'gap'
  WHEN card_points_3 = 120 THEN 'burden'
  WHEN card_points_1 = 157 THEN 'gap'
  WHEN card_points_4 = 115 THEN 'use'
  WHEN card_points_3 = 132 THEN 'burden'
  WHEN card_points_3 = 136 THEN 'burden'
  WHEN card_points_3 = 137 THEN 'burden'
  WHEN card_points_3 = 141 THEN 'burden'
  WHEN card_points_2 = 125 THEN 'asked'
  WHEN card_points_3 = 144 THEN 'burden'
  WHEN card_points_4 = 133 THEN 'use'
  WHEN card_points_2 = 129 THEN 'asked'
  WHEN card_points_1 = 178 THEN 'gap'
  WHEN card_points_4 = 136 THEN 'use'
  WHEN card_points_2 = 136 THEN 'asked'
  WHEN card_points_3 = 157 THEN 'burden'
  WHEN card_points_2 = 140 THEN 'asked'
  WHEN card_points_4 = 145 THEN 'use'
END AS card_reason_1 FROM card_0),
card_2 AS MATERIALIZED (SELECT *, CASE
  WHEN card_points_1 = 113 AND card_reason_1 <> 'gap' THEN 'gap'
  WHEN card_points_1 = 117 AND card_reason_1 <> 'gap' THEN 'gap'
  WHEN card_points_1 = 123 AND card_reason_1 <> 'gap' THEN 'gap'
  WHEN card_points_1 = 136 AND card_reason_1 <> 'gap' THEN 'gap'
  WHEN card_points_3 = 108 AND card_reason_1 <> 'burden' THEN 'burden'
  WHEN card_points_1 = 143 AND card_reason_1 <> 'gap' THEN 'gap'
  WHEN card_points_3 = 120 AND card_reason_1 <> 'burden' THEN 'burden'
  WHEN card_points_1 = 157 AND card_reason_1 <> 'gap' THEN 'gap'
  WHEN card_points_4 = 115 AND card_reason_1 <> 'use' THEN 'use'
  WHEN card_points_3 = 132 AND card_reason_1 <> 'burden' THEN 'burden'
  WHEN card_points_3 = 136 AND card_reason_1 <> 'burden' THEN 'burden'
  WHEN card_points_3 = 137 AND card_reason_1 <> 'burden' THEN 'burden'
  WHEN card_points_3 = 141 AND card_reason_1 <> 'burden' THEN 'burden'
  WHEN card_points_2 = 125 AND card_reason_1 <> 'asked' THEN 'asked'
  WHEN card_points_3 = 144 AND card_reason_1 <> 'burden' THEN 'burden'
  WHEN card_points_4 = 133 AND card_reason_1 <> 'use' THEN 'use'
  WHEN card_points_2 = 129 AND card_reason_1 <> 'asked' THEN 'asked'
  WHEN card_points_1 = 178 AND card_reason_1 <> 'gap' THEN 'gap'
  WHEN card_points_4 = 136 AND card_reason_1 <> 'use' THEN 'use'
  WHEN card_points_2 = 136 AND card_reason_1 <> 'asked' THEN 'asked'
  WHEN card_points_3 = 157 AND card_reason_1 <> 'burden' THEN 'burden'
  WHEN card_points_2 = 140 AND card_reason_1 <> 'asked' THEN 'asked'
  WHEN card_points_4 = 145 AND card_reason_1 <> 'use' THEN 'use'
END AS card_reason_2 FROM card_1),
card_3 AS MATERIALIZED (SELECT *, CASE
  WHEN card_points_1 = 113 AND card_reason_1 <> 'gap' AND card_reason_2 <> 'gap' THEN 'gap'
  WHEN card_points_1 = 117 AND card_reason_1 <> 'gap' AND card_reason_2 <> 'gap' THEN 'gap'
  WHEN card_points_1 = 123 AND card_reason_1 <> 'gap' AND card_reason_2 <> 'gap' THEN 'gap'
  WHEN card_points_1 = 136 AND card_reason_1 <> 'gap' AND card_reason_2 <> 'gap' THEN 'gap'
  WHEN card_points_3 = 108 AND card_reason_1 <> 'burden' AND card_reason_2 <> 'burden' THEN 'burden'
  WHEN card_points_1 = 143 AND card_reason_1 <> 'gap' AND card_reason_2 <> 'gap' THEN 'gap'
  WHEN card_points_3 = 120 AND card_reason_1 <> 'burden' AND card_reason_2 <> 'burden' THEN 'burden'
  WHEN card_points_1 = 157 AND card_reason_1 <> 'gap' AND card_reason_2 <> 'gap' THEN 'gap'
  WHEN card_points_4 = 115 AND card_reason_1 <> 'use' AND card_reason_2 <> 'use' THEN 'use'
  WHEN card_points_3 = 132 AND card_reason_1 <> 'burden' AND card_reason_2 <> 'burden' THEN 'burden'
  WHEN card_points_3 = 136 AND card_reason_1 <> 'burden' AND card_reason_2 <> 'burden' THEN 'burden'
  WHEN card_points_3 = 137 AND card_reason_1 <> 'burden' AND card_reason_2 <> 'burden' THEN 'burden'
  WHEN card_points_3 = 141 AND card_reason_1 <> 'burden' AND card_reason_2 <> 'burden' THEN 'burden'
  WHEN card_points_2 = 125 AND card_reason_1 <> 'asked' AND card_reason_2 <> 'asked' THEN 'asked'
  WHEN card_points_3 = 144 AND card_reason_1 <> 'burden' AND card_reason_2 <> 'burden' THEN 'burden'
  WHEN card_points_4 = 133 AND card_reason_1 <> 'use' AND card_reason_2 <> 'use' THEN 'use'
  WHEN card_points_2 = 129 AND card_reason_1 <> 'asked' AND card_reason_2 <> 'asked' THEN 'asked'
  WHEN card_points_1 = 178 AND card_reason_1 <> 'gap' AND card_reason_2 <> 'gap' THEN 'gap'
  WHEN card_points_4 = 136 AND card_reason_1 <> 'use' AND card_reason_2 <> 'use' THEN 'use'
  WHEN card_points_2 = 136 AND card_reason_1 <> 'asked' AND card_reason_2 <> 'asked' THEN 'asked'
  WHEN card_points_3 = 157 AND card_reason_1 <> 'burden' AND card_reason_2 <> 'burden' THEN 'burden'
  WHEN card_points_2 = 140 AND card_reason_1 <> 'asked' AND card_reason_2 <> 'asked' THEN 'asked'
  WHEN card_points_4 = 145 AND card_reason_1 <> 'use' AND card_reason_2 <> 'use' THEN 'use'
END AS card_reason_3 FROM card_2)
-- Any column of features, such as an id, may be added here.
SELECT
card_points_1 + card_points_2 + card_points_3 + card_points_4 AS score,
card_reason_1 AS reason_1,
card_reason_2 AS reason_2,
card_reason_3 AS reason_3
FROM card_3 AS features;
