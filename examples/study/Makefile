# The study of "Cited but Not Verified"; cite-study(7) is its manual.
#
# make plan       say how many calls it will make, and make none
# make -j -k      run it, or go on from where it stopped
# make demo       the same rules with scripted models, and no key
#
# Set variables here or on the command line.

# PROVIDER:NAME. The names are examples: use those that providers offer today.
MODELS = openai:gpt-5.4 anthropic:claude-opus-4-6 \
	gemini:gemini-3.1-pro-preview openrouter:meta-llama/llama-4-maverick
# The cap on tool calls for the table by model.
DEPTH = 30
# The table and the chart by depth.
DEPTH_MODELS = $(wordlist 1,2,$(MODELS))
DEPTHS = 2 10 30 50 70 100 150

# DRAW questions are taken from each file.
QUESTIONS = query.jsonl browse_comp_test_set.csv
DRAW = 65
SEED = 1
# A file to replace the built-in prompt.
PROMPT =

# native: a provider's own search where we can use it. searxng: ours for all.
SEARCH = native
SEARXNG = http://localhost:8888

# default, or paper for the published method.
PROTOCOL = default
JUDGE = $(if $(paper),openai:gpt-5.4,local)

# The cache holds all that was paid for; the rest can be made from it again.
OUT = results
CACHE = cache
# accept: leave out of the rates what still fails after several runs.
INCOMPLETE =
RESEARCH_OPTIONS =
FETCH_OPTIONS =
JUDGE_OPTIONS =
# A line to stand above each table.
NOTE =

# Providers that speak OpenAI's protocol, and the variables with their keys.
gemini.url = https://generativelanguage.googleapis.com/v1beta/openai
gemini.key = GEMINI_API_KEY
openrouter.url = https://openrouter.ai/api/v1
openrouter.key = OPENROUTER_API_KEY
own.url = http://localhost:8000/v1
own.key = OWN_API_KEY

makefile := $(abspath $(lastword $(MAKEFILE_LIST)))
here := $(dir $(makefile))
export PATH := $(PATH):$(here)../../build/bin
SHELL = bash
.SHELLFLAGS = -e -o pipefail -c

paper = $(filter paper,$(PROTOCOL))
llm_judge = $(filter-out local local:%,$(JUDGE))
$(if $(filter default paper,$(PROTOCOL)),,$(error PROTOCOL is default or paper))
$(if $(filter native searxng,$(SEARCH)),,$(error SEARCH is native or searxng))
$(if $(filter-out accept,$(INCOMPLETE)),$(error INCOMPLETE is accept or empty))
$(if $(paper),$(if $(llm_judge),,$(error PROTOCOL=paper needs an LLM as JUDGE)))

# Functions of a PROVIDER:NAME. No provider is ever sent another's key.
provider = $(firstword $(subst :, ,$1))
url = $($(provider).url)
server = $(if $(url),OPENAI_BASE_URL='$(url)' \
	OPENAI_API_KEY=$(if $($(provider).key),"$${$($(provider).key)-}"))
name = $(if $(url),$(1:$(provider):%=openai:%),$1)
search = $(if $(url)$(filter searxng,$(SEARCH)),'searxng:$(SEARXNG)',native)
file_name = $(subst /,_,$(subst :,_,$1))

# A cell of the study is one model at one depth, and has the files DEPTH/NAME.*
cells = $(foreach d,$2,$(foreach m,$1,$(OUT)/$d/$(call file_name,$m)))
by_model = $(call cells,$(MODELS),$(DEPTH))
by_depth = $(call cells,$(DEPTH_MODELS),$(DEPTHS))
every = $(sort $(by_model) $(by_depth))
model = $(firstword $(foreach m,$(MODELS) $(DEPTH_MODELS),\
	$(if $(filter $(*F),$(call file_name,$m)),$m)))

# A page stays as it was first read, however long the study takes.
pages = --cache $(CACHE) --max-age 36500 $(FETCH_OPTIONS)
research = $(call server,$(model)) cite-research --model $(call name,$(model)) \
	--depth $(*D) --search $(call search,$(model)) $(PROMPT:%=--prompt %) \
	$(pages) $(RESEARCH_OPTIONS)
retrieval = --protocol $(PROTOCOL) $(pages)
judge = $(call server,$(JUDGE)) cite-judge --judge $(call name,$(JUDGE)) \
	--protocol $(PROTOCOL) --cache $(CACHE) $(JUDGE_OPTIONS)

# Status 3 means that work remains.
try = $(if $(INCOMPLETE),{ $1 || [ $$? = 3 ]; },$1)
# A target appears whole or not at all, even after kill -9 or on a full disk.
save = | cat >$@.part && mv $@.part $@
# One cell at a time: a host's limit is a process's, and a judge fills the cores.
alone = exec 9>$(OUT)/$1.lock; flock 9;

tables = $(if $(by_model),$(OUT)/by-model.md $(OUT)/by-model.csv) \
	$(if $(by_depth),$(addprefix $(OUT)/by-depth.,md csv html))

all: $(tables)
	@cat $(filter %.md,$^) </dev/null

# All but the judging, after which `make plan` counts the judge's calls too.
sources: $(every:=.sources.jsonl)

$(OUT)/questions.jsonl: $(QUESTIONS) $(OUT)/questions.settings
	@for file in $(QUESTIONS); do \
		cite-research --list --draw $(DRAW) --seed $(SEED) $$file || exit; \
	done $(save)

$(QUESTIONS):
	$(error no file $@: QUESTIONS names the files to draw from)

$(OUT)/%.reports.jsonl: $(OUT)/questions.jsonl $(PROMPT) $(OUT)/reports.settings
	@mkdir -p $(@D)
	$(call try,$(research) --force $<) $(save)

$(OUT)/%.sources.jsonl: $(OUT)/%.reports.jsonl $(OUT)/sources.settings
	$(call alone,fetch) \
	$(call try,cite-extract --meta model=$(model) --meta protocol=$(PROTOCOL) $<) | \
	$(call try,cite-fetch $(retrieval)) | \
	$(call try,cite-linkcheck $(retrieval)) $(save)

$(OUT)/%.judged.jsonl: $(OUT)/%.sources.jsonl $(OUT)/judged.settings
	$(call alone,judge) $(call try,$(judge) $<) $(save)

$(addprefix $(OUT)/by-model.,md csv): $(by_model:=.judged.jsonl)
$(addprefix $(OUT)/by-depth.,md csv html): $(by_depth:=.judged.jsonl)
records = $(filter %.jsonl,$^)
summarize = cite-summarize \
	$(addprefix --by meta.,model depth search protocol prompt_hash seed)

$(OUT)/by-%.md: $(OUT)/tables.settings
	$(summarize) $(records) | jq -rs -f $(here)table.jq --arg by $* \
		--arg note '$(NOTE)' --arg judge $(JUDGE) --arg questions \
		"$$(wc -l <$(OUT)/questions.jsonl) from $(notdir $(QUESTIONS))" $(save)

$(OUT)/by-%.csv: $(OUT)/tables.settings
	$(summarize) --format csv $(records) $(save)

$(OUT)/by-depth.html: $(OUT)/tables.settings
	cite-report --format html --overview $(records) $(save)

plan: $(every:=.plan)
	@jq -rs -f $(here)plan.jq $^
	@$(if $(llm_judge),$(judge_plan),echo 'The judge is embedded, and makes no call.')

fetched = $(wildcard $(every:=.sources.jsonl))
judge_plan = $(if $(fetched),$(judge) --dry-run $(fetched) >/dev/null; \
	echo 'That is for $(words $(fetched)) of $(words $(every)) cells.', \
	echo 'The judge makes $(if $(paper),two calls,at most one call) a pair.' \
		"Run 'make sources' and then this again to count them.")

$(OUT)/%.plan: $(OUT)/questions.jsonl FORCE
	@mkdir -p $(@D)
	@$(research) --force --dry-run $< | jq -c '.model = "$(model)"' $(save)

# Each of these changes only when its variables do, so that no table is stale.
questions.settings = $(QUESTIONS) $(DRAW) $(SEED)
reports.settings = $(PROMPT) $(SEARCH) $(RESEARCH_OPTIONS) $(INCOMPLETE)
sources.settings = $(retrieval)
judged.settings = $(judge)
tables.settings = $(by_model) / $(by_depth) $(JUDGE) $(PROTOCOL) $(NOTE)

$(OUT)/%.settings: export settings = $($(@F))
$(OUT)/%.settings: FORCE
	@mkdir -p $(@D)
	@echo "$$settings" | cmp -s - $@ || echo "$$settings" >$@

# Its server is at a new address each time, so it starts from nothing.
DEMO = demo-results
demo:
	@rm -rf $(DEMO)/cache $(DEMO)/*.settings
	+@python3 $(here)demo.py $(MAKE) -s -f $(makefile) \
		OUT=$(DEMO) CACHE=$(DEMO)/cache \
		QUESTIONS=$(here)demo-questions.txt DRAW=6 \
		MODELS='own:scripted-careful own:scripted-hasty own:scripted-lazy' \
		DEPTH=10 DEPTHS='2 10 30' FETCH_OPTIONS=--allow-private \
		own.url='$$(DEMO_URL)/v1' own.key= SEARXNG='$$(DEMO_URL)' \
		NOTE='THESE REPORTS ARE SCRIPTED, and say nothing of any real model.'
	@echo 'The chart is in $(DEMO)/by-depth.html. Its reports are scripted too.'

.PHONY: all sources plan demo FORCE
.SECONDARY:
