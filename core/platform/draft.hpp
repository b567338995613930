// A draft is a file that takes another's place in one step, once it is whole. It has no name until then, so
// a process that is killed leaves nothing. Some file systems, NFS among them, have no unnamed files; there
// it has a hidden name and a lock, and whoever next writes in the folder removes it if the lock is free.
//
// Every failure is a std::system_error.
#pragma once

#include <cstdio>
#include <string>

namespace scree::platform {

/// Opens a draft for the file that `path` leads to, through any symbolic links. If the draft needs a name,
/// that is put in `name`, and a caller who gives the draft up must remove it.
std::FILE* open_draft(const std::string& path, std::string& name);

/// Puts the draft in the file's place, with that file's permissions, and clears `name`. It closes the stream,
/// also when it fails.
void publish_draft(std::FILE* stream, const std::string& path, std::string& name);

/// Removes the named drafts in this folder whose writers are gone. It never fails.
void remove_abandoned_drafts(const std::string& folder);

/// How the names of this machine's drafts start.
const std::string& draft_prefix();

}  // namespace scree::platform
