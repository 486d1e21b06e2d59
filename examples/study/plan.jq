# The plan records of cite-research --dry-run, as a table with their sums.
def sum(field): map(field) | add;
def left(width): tostring | . + (" " * (width - length) // "");
def right(width): tostring | (" " * (width - length) // "") + .;

(map(.model | length) | max + 1) as $width
| ["model", "depth", "to write", "least calls", "most calls", "tool calls"],
  (sort_by(.model, .depth)[]
    | [.model, .depth, .questions - .finished, .min_calls, .max_calls, .max_tool_calls]),
  ["all", "", sum(.questions - .finished), sum(.min_calls), sum(.max_calls), sum(.max_tool_calls)]
| (.[0] | left($width)) + (.[1:] | map(right(13)) | add)
