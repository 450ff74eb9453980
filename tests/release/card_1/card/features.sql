-- The model's features, for DuckDB and PostgreSQL. As a view named features, it feeds scorecard.sql.
-- Columns are named as in the config. Numbers must be numbers and dates dates, with NULL for missing.
-- Text must be spelt as the study shows it, and a key must have one type in all tables.
-- Every row of the panel is selected, whatever the universe and the frequency. The tables:
--   panel: 'loans.csv'
--   join_1: 'tables/purposes.csv'
--   "calls": 'calls.csv'
-- 'gap' has no SQL, and is left out: it comes from Python code.
SELECT
  panel."loan_id",
  panel."issued",
  CAST(CASE WHEN panel."loan_id" IS NOT NULL THEN events_1.a1 END AS DOUBLE PRECISION) AS "asked",
  ((CAST(12e0 AS DOUBLE PRECISION) * CAST(panel."debt_to_income" AS DOUBLE PRECISION)) / NULLIF(CAST(100e0 AS DOUBLE PRECISION), 0)) AS "burden",
  CAST(join_1."use" AS TEXT) AS "use"
FROM panel
LEFT JOIN join_1 ON join_1."purpose" = panel."purpose"
CROSS JOIN LATERAL (
  SELECT
    COUNT(*) FILTER (WHERE CAST(e."day" AS DATE) >= CAST(panel."issued" AS DATE) - 90) AS a1
  FROM "calls" AS e
  WHERE e."loan_id" = panel."loan_id" AND CAST(e."day" AS DATE) < CAST(panel."issued" AS DATE)
) AS events_1;
