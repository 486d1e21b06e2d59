#include "model/files.h"

#include <errno.h>
#include <unistd.h>

#include "core/cache.h"
#include "core/file.h"
#include "core/json.h"
#include "model/classifier.h"
#include "model/download.h"
#include "model/refuse.h"

#define MAX_LISTING_BYTES ((size_t)8 << 20)

static const struct {
	const char *name;
	size_t max_mib;
} kinds[FILE_COUNT] = {
	[FILE_CONFIG] = {"config.json", 1},
	[FILE_TOKENIZER] = {"tokenizer.json", 128},
	[FILE_TENSORS] = {"model.safetensors", 8192},
};

static const struct release pinned[] = {
	{CLASSIFIER_DEFAULT,
	 "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
	 {{"a6c616d6dabeacf90fd0e776c741d3f0f30a05533ccf0bd3b5b62e94cfaa8d57"},
	  {"05402ffae6dd382a8491b1d29bfc139bec5d332662e86a026f433ce54c25c202"},
	  {"06d6fd89edd4f97816831626daafbdb0b029cf63bae8edc0bccab1d64e2e770"
	   "7"}}},
	{CLASSIFIER_MULTILINGUAL,
	 "b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
	 {{"bc7b85f164a17c1b007d87fb99d3676f4a4d2e6511d2288dd3f5334dc0f34e6b"},
	  {"e23095eb61ba944c7be3a5d3e8ec19e37ce7ced0daa03550bde03e83c21b3f8a"},
	  {"7c8e29f1115986d032e92b0fbaa0bdef1062a46f658b08705f237c05014a854"
	   "1"}}},
};

/* A client for the hub, and a request for one of its URLs. */
struct visit {
	struct http *http;
	struct http_request request;
	char *url, *headers[2];
};

/* Consumes `path`. */
static void visit_begin(struct visit *visit, char *path)
{
	const char *token = getenv("HF_TOKEN");
	struct str hub = str_of(getenv("HF_ENDPOINT"));

	hub = hub.len ? str_slice(hub, 0, hub.len - str_ends(hub, "/"))
		      : STR("https://huggingface.co");
	*visit = (struct visit){
		http_open(&(struct http_settings){0}),
		.url = xasprintf("%.*s/%s", STR_ARG(hub), path),
	};
	if (token && *token)
		visit->headers[0] = xasprintf("Authorization: Bearer %.*s",
					      STR_ARG(str_trim(str_of(token))));
	visit->request = (struct http_request){
		visit->url,
		.headers = (const char *const *)visit->headers,
		.allow_private = true,
		/* A mirror may fetch all of a file before it sends any. */
		.stall_timeout = 120,
	};
	free(path);
}

static void visit_end(struct visit *visit)
{
	http_close(visit->http);
	free(visit->headers[0]);
	free(visit->url);
}

/* Copies `text` to `out` if it fills that exactly, with hexadecimal digits. */
static bool copy_hex(char *out, size_t size, struct str text)
{
	if (text.len != size - 1 ||
	    strspn(text.ptr, "0123456789abcdef") != text.len)
		return false;
	memcpy(out, text.ptr, size);
	return true;
}

static jv listed(jv listing, const char *name)
{
	json_each(file, json_at(listing, "siblings"))
		if (json_is(file, "rfilename", name))
			return file;
	return jv_invalid();
}

static bool read_listing(struct release *release, struct str json,
			 struct buf *error)
{
	jv root = json_parse(json);
	bool ok = copy_hex(release->revision, sizeof(release->revision),
			   json_string_at(root, "sha")) ||
		  REFUSE(error, "the hub's answer names no revision");

	for (size_t i = 0; ok && i < FILE_COUNT; i++) {
		jv file = listed(root, kinds[i].name);

		/* The hub gives SHA-256 sums for large files only. */
		copy_hex(release->sums[i].hex, sizeof(release->sums[i].hex),
			 json_string_at(file, "lfs.sha256"));
		ok = jv_is_valid(file) ||
		     REFUSE(error, "it has no %s", kinds[i].name);
	}
	jv_free(root);
	return ok;
}

static bool ask_hub(struct release *release, const char *path,
		    struct buf *error)
{
	struct visit visit;

	visit_begin(&visit, xasprintf("api/models/%s/revision/main?blobs=true",
				      release->name));
	visit.request.retries = 2;
	visit.request.max_bytes = MAX_LISTING_BYTES;

	struct http_reply *reply = http_perform(visit.http, &visit.request);
	struct str listing = buf_str(&reply->body);
	bool ok = reply->state == STATE_OK && reply->status == 200;

	if (!ok) {
		buf_printf(error,
			   "it is no folder, and %s failed: ", visit.url);
		download_explain(reply, error);
	}
	ok = ok && read_listing(release, listing, error) &&
	     (file_replace(path, &listing, 1) ||
	      REFUSE(error, "cannot write '%s': %s", path, strerror(errno)));
	http_reply_free(reply);
	visit_end(&visit);
	return ok;
}

/* A model stays at the revision first seen, so that audits can be repeated. */
static bool look_up(struct release *release, const char *home,
		    struct buf *error)
{
	char *path = xasprintf("%s/listing.json", home);
	struct buf listing = {0}, ignored = {0};
	bool ok = (file_read(path, MAX_LISTING_BYTES, &listing) &&
		   read_listing(release, buf_str(&listing), &ignored)) ||
		  ask_hub(release, path, error);

	buf_release(&listing);
	buf_release(&ignored);
	free(path);
	return ok;
}

static bool find_at_hub(struct files *files, const char *name,
			struct buf *error)
{
	char *root = cache_default_root();
	char *home = xasprintf("%s/models/hub/%s", root, name);

	files->release.name = name;
	for (size_t i = 0; i < COUNT(pinned); i++) {
		if (!strcmp(name, pinned[i].name)) {
			files->release = pinned[i];
			files->is_pinned = true;
		}
	}

	bool ok = files->is_pinned || look_up(&files->release, home, error);

	files->folder = xasprintf("%s/%s", home, files->release.revision);
	files->version = xasprintf("%s@%s", name, files->release.revision);
	free(home);
	free(root);
	return ok;
}

static bool find_in_folder(struct files *files, struct buf *error)
{
	struct buf version = {0};
	bool ok = true;

	buf_printf(&version, "%s\n", files->folder);
	for (size_t i = 0; ok && i < FILE_COUNT; i++) {
		char *path = xasprintf("%s/%s", files->folder, kinds[i].name);

		ok = download_stamp(path, &version) ||
		     REFUSE(error, "cannot read '%s': %s", path,
			    strerror(errno));
		free(path);
	}
	files->version = buf_detach(&version);
	return ok;
}

static bool is_hub_word(struct str word)
{
	for (size_t i = 0; i < word.len; i++)
		if (!ascii_is_alnum(word.ptr[i]) &&
		    (i == 0 || !strchr("-_.", word.ptr[i])))
			return false;
	return word.len > 0;
}

bool files_find(struct files *files, const char *name, struct buf *error)
{
	struct str model = str_of(name), owner = str_cut(&model, '/');

	*files = (struct files){realpath(name, NULL)};
	if (files->folder)
		return find_in_folder(files, error);
	if (is_hub_word(owner) && is_hub_word(model))
		return find_at_hub(files, name, error);
	return REFUSE(error, "it is neither a folder nor a hub name such as "
			     "OWNER/MODEL");
}

void files_release(struct files *files)
{
	free(files->folder);
	free(files->version);
}

static bool fetch(const struct release *release, enum model_file which,
		  const char *path, struct buf *error)
{
	const char *sum = release->sums[which].hex;
	struct download download = {.path = path,
				    .limit = (uint64_t)kinds[which].max_mib
					     << 20,
				    .sha256 = *sum ? sum : NULL};
	struct visit visit;
	bool was_there = access(path, F_OK) == 0;

	if (download_is_done(&download))
		return true;
	if (was_there)
		diag_note("'%s' is damaged; downloading it again", path);
	else if (which == FILE_TENSORS)
		diag_note("downloading the model, once, to '%s'", path);
	visit_begin(&visit, xasprintf("%s/resolve/%s/%s", release->name,
				      release->revision, kinds[which].name));
	download.request = visit.request;

	bool ok = download_run(visit.http, &download, error);

	visit_end(&visit);
	return ok;
}

bool files_map(const struct files *files, enum model_file which,
	       struct str *bytes, struct buf *error)
{
	char *path = xasprintf("%s/%s", files->folder, kinds[which].name);
	bool ok =
		(!files->release.name ||
		 fetch(&files->release, which, path, error)) &&
		(file_map(path, bytes) || REFUSE(error, "cannot read '%s': %s",
						 path, strerror(errno))) &&
		(bytes->len <= (uint64_t)kinds[which].max_mib << 20 ||
		 REFUSE(error, "%s is larger than the limit of %zu MiB",
			kinds[which].name, kinds[which].max_mib));

	free(path);
	return ok;
}
