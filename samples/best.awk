# Prints the name of the file with the least loss, from the table of rg-metrics --compare.
BEGIN { FS = "," }
NR == 1 { split($0, names) }
$1 == "loss_difference" {
    best = 2
    for (column = 3; column <= NF; column++)
        if ($column < $best) best = column
    print names[best]
}
END { exit !best }
