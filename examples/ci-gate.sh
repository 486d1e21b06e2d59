#!/bin/bash
# For CI: exits 1 on a dead link or a sure contradiction, and leaves
# citations.sarif for the code review to show.
#     ci-gate.sh [OPTION OF cite-audit ...] REPORT.md ...
set -eu -o pipefail

judged=$(mktemp)
trap 'rm -f "$judged"' EXIT

status=0
cite-audit --brief --fail-over dead=0 --fail-over contradicted=0 \
	--records "$judged" "$@" || status=$?
cite-report --format sarif "$judged" >citations.sarif
exit "$status"
