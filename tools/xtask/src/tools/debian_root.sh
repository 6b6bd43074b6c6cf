#!/bin/sh
# Runs its arguments in the root of Debian testing. `debian_testing.rs` fills in the paths.
set -eu
root=@ROOT@

# In a namespace of its own, the mounts end with the program.
if [ "${1-}" != --unshared ]; then
    [ "$(id -u)" = 0 ] || exec unshare --mount --map-root-user "$0" --unshared "$@"
    exec unshare --mount "$0" --unshared "$@"
fi
shift

for folder in @SHARED@; do
    mkdir -p "$root$folder"
    mount --rbind "$folder" "$root$folder"
done
[ -d "$root$PWD" ] || cd /
export PATH=/usr/local/bin:/usr/sbin:/usr/bin
exec unshare --root="$root" --wd="$PWD" "$@"
