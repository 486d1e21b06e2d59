#include "net/ration.h"

#include <stdatomic.h>

#define SHARE_BYTES ((size_t)48 << 20)
#define BACKLOG_BYTES ((size_t)16 << 20)
#define LARGE_BYTES ((size_t)1 << 20)

/* They belong to the process, since a reply may outlive its client. */
static atomic_size_t in_all, handed_over;

bool ration_grow(struct job *job)
{
	struct http_reply *reply = job->reply;

	if (!job->request.rationed)
		return true;
	in_all += reply->body.len - reply->ration;
	reply->ration = reply->body.len;
	return job->in_lane || reply->body.len < LARGE_BYTES ||
	       in_all < SHARE_BYTES;
}

void ration_hand_over(struct http_reply *reply)
{
	reply->is_handed_over = true;
	handed_over += reply->ration;
}

void ration_return(struct http_reply *reply)
{
	in_all -= reply->ration;
	if (reply->is_handed_over)
		handed_over -= reply->ration;
	reply->ration = 0;
}

bool ration_is_backed_up(void)
{
	return handed_over >= BACKLOG_BYTES;
}
