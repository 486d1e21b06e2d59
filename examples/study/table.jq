# Summary records as the study's table, in Markdown, under what it rests on.
def distinct(field): map(.group[field] | tostring) | unique | join(", ");
def places: . * 10 | round | "\(. / 10 | floor).\(. % 10)";
def percent: if .rate then "\(.rate * 100 | places) (\(.ci | map(. * 100 | round) | join("-")))" else "-" end;

"## By \($by)\n",
($note | select(. != "") + "\n"),
"Protocol: \(distinct("meta.protocol")). Judge: \($judge). Prompt: \(distinct("meta.prompt_hash")).",
"Questions: \($questions), drawn with seed \(distinct("meta.seed")).",
"Rates are in percent, pooled over pairs, with 95% intervals. Tool calls are a report's mean.",
(map(.failed_reports) | add | select(. > 0)
  | "Left out, as they failed through no fault of the model's: \(.) reports."),
"",
([["Model", "Search", "Depth", "Success", "Tool calls", "Pairs", "Link works", "Relevant", "Fact check", "Coverage"]]
  + map([.group["meta.model", "meta.search", "meta.depth"],
         (.success | percent), (.usage.tool_calls.mean // 0 | places), .pairs,
         (.link_works, .relevant, .fact_check, .coverage | percent)] | map(tostring))
  | (transpose | map(map(length) | max)) as $widths
  | .[0], ($widths | map("-" * .)), .[1:][]
  | "| \([., $widths] | transpose | map(.[0] + (" " * (.[1] - (.[0] | length)) // "")) | join(" | ")) |"),
""
