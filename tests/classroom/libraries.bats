#!/usr/bin/env bats
# The instructor's libraries must load on a machine that has nothing but a compiler.

source tests/support/shell.sh

@test "pinned libraries load only each other and the compiler's own" {
    [[ $(uname -m) == x86_64 ]] || skip "The libraries are pinned for x86-64 only."
    local folder=$WARPWISE_BUILD/lib/classroom name
    [[ -f $folder/libarchive.so && -f $folder/libicui18n.so ]]
    for name in $(readelf --dynamic "$folder"/*.so.*[0-9] | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p' | sort -u); do
        [[ -f $folder/$name || $name =~ ^(ld-linux|lib(c|dl|gcc_s|m|pthread|rt)\.so) ]] || fail "$name is not pinned."
    done
    # Ubuntu 22.04 has glibc 2.35, and the libgcc of GCC 12.
    local newest version
    for newest in GLIBC_2.35 GCC_12.0.0; do
        version=$({ echo "$newest"; readelf --version-info "$folder"/*.so.*[0-9] | grep -o "${newest%_*}_[0-9.]\+"; } | sort -V | tail -n 1)
        expect_equal "$version" "$newest"
    done
}
