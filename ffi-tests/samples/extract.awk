# Copies each fenced block of some pages to a file in `folder`. For each it prints the page, the
# block's line, that file and the block's language.

fence == "" && match($0, /^ *(```+|~~~+)/) {
    language = substr($0, RLENGTH + 1)
    fence = substr($0, 1, RLENGTH)
    indent = match(fence, /[^ ]/) - 1
    file = folder "/" ++blocks
    printf "" > file
    print FILENAME, FNR, file, language
    next
}
fence != "" && FNR == 1 { exit }
fence != "" && $0 == fence { fence = ""; close(file); next }
fence != "" { print substr($0, indent + 1) > file }

END {
    if (fence != "") {
        print "extract.awk: a fenced block is not closed" > "/dev/stderr"
        exit 1
    }
}
