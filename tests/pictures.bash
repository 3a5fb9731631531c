# For the tests of rg-plot.

# drawn STYLE <SCRIPT: the points of each series that rg-plot's script draws in that style, a line
# for each series. STYLE is a regular expression.
drawn() {
    awk -v style="$1" '
        /^\$data[0-9]+ << END/ { block = $1; next }
        /^END$/ { block = "" }
        block { points[block] = points[block] $0 }
        /^plot / {
            count = split(substr($0, 6), parts, ", ")
            for (i = 1; i <= count; i++) {
                split(parts[i], words, " ")
                sub(/ $/, "", points[words[1]])
                if (words[1] ~ /^\$/ && parts[i] ~ style) print points[words[1]]
            }
        }'
}
export -f drawn

# ranges AXIS <SCRIPT: the two ends of each range that is set for the axis.
ranges() {
    sed -n "s/^set $1range .\(.*\):\(.*\).$/\1 \2/p" | awk '{ print $1 + 0, $2 + 0 }'
}
export -f ranges
