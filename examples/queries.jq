# Questions to ask of judged records:
#     jq -r -L examples 'include "queries"; dead_links' judged.jsonl

def pairs: select(.type == "pair");
def place: "\(.report):\(.line)";

def dead_links: pairs | select(.link.class == "dead") | "\(place) \(.url)";

# The source's own words, under each sentence that they contradict.
def contradictions:
  pairs | select(.fact.verdict == "contradicted")
  | "\(place) \(.claim)", "  > \(.fact.evidence[])";

# In reports by cite-research: URLs that no search or page ever showed the model.
def never_seen: pairs | select(.seen == false) | "\(place) \(.url)";

def uncited_figures:
  select(.type == "report") | .report as $name
  | .uncited_figures[] | "\($name):\(.line) \(.claim)";

# With jq -n: the sources that fail the most sentences.
def worst_sources:
  [inputs | pairs | select(.fact.score == 0) | .url]
  | group_by(.) | sort_by(-length)[:10][] | "\(length) \(.[0])";
