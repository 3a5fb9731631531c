# las FILE VERSION-LINES CURVE-LINES DATA [WELL-LINES]
las() {
    printf '%b' "~Version\n$2\n~Well\n${5:-NULL. -9 :\nWELL. W 1 : WELL}\n~Curve\n$3\n~A\n$4" >"$1"
}
