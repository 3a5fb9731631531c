#!/usr/bin/env bats
# Dates and times in a user's table. 2024-12-31 is day 20088, as `date -ud 2024-12-31 +%s` tells.

load helpers

# days CELL...: the design's values for a column of these cells.
days() {
    printf '%s\n' day,y "${@/%/,1}" >file
    rg-design file | sed 1d | cut -d, -f1 | paste -sd ' '
}

# doubtful ROWS: dates that could have either order.
doubtful() {
    echo day,y
    seq "$1" | sed 's|.*|01/02/2024,&|'
}

@test "each spelling of a day is the same number" {
    for day in 2024-12-31 2024/12/31 31/12/2024 12/31/2024 31.12.2024 31-12-2024 31-Dec-2024 31DEC2024 \
        '31 December 2024' '"Dec 31, 2024"' '"Dec. 31, 2024"' 31-Dec-24 12/31/24 \
        '"Tue, 31 Dec 2024"' '"Tuesday, December 31st, 2024"' 20241231T000000Z 20241231T0200+0200; do
        assert_equal "$day $(days "$day")" "$day 20088"
    done
}

@test "a time is a fraction of a day, in UTC" {
    for time in T18:00 ' 18:00:00' T18:00:00.000Z ' 6:00 PM' ' 18.00.00' T20:00+02:00 ' 13:00:00 -0500' \
        ' 18:00:00 UTC'; do
        assert_equal "$time $(days "2024-12-31$time" "12/31/2024$time")" "$time 20088.75 20088.75"
    done
    assert_equal "$(days '2024-12-31 12:00 AM' '2024-12-31 12:00 PM')" '20088 20088.5'
}

@test "a day that does not exist is refused" {
    table file day,y 2023-02-27,1 2023-02-28,2 2023-02-29,3
    ends 1 'rg-design file' file:4 '"2023-02-29" is not a date'
}

@test "a missing mark is text, and no day" {
    table file day,y 1969-06-15,1 -200,2 NA,3
    gives 'rg-design --na -200 file | cut -d, -f1' day -200 '' ''
}

@test "early dates are no nulls" {
    table file day,y 1950-01-01,{1,2,3} 1965-01-01,4 1980-01-01,5
    gives 'rg-design file | wc -l' 6
}

@test "an order that the values do not tell is asked for, and no row is skipped for it" {
    table file day,y 01/01/2024,1 01/02/2024,2
    ends 1 'rg-design --bad-rows skip file' file:3 '--dates dmy'
    gives 'rg-design --dates dmy file | tail -1' 19754,1,2
    gives 'rg-design --dates mdy file | tail -1' 19724,1,2
}

@test "a column in doubt is no obstacle where it is not read as a date" {
    table file day,x,y 01/02/2024,1,2
    gives 'rg-design -x x --keep day file | tail -1' 01/02/2024,1,1,2
    gives 'rg-design -x "cat(day)" file | tail -1' 01/02/2024,1,2
}

@test "a value far down settles the order, in a file or a pipe" {
    { doubtful 60000 && echo 13/02/2024,0; } >file
    gives 'rg-design file | sed -n "2p;\$="' 19754,1,1 60002
    same 'rg-design file' 'gzip <file | rg-design'
}

@test "a value in another file settles the order" {
    doubtful 2 >first
    table second y,day 3,02/13/2024
    gives 'rg-design first second | sed 1d' 19724,1,1 19724,1,2 19766,1,3
    gives 'rg-design second first -y y | sed 1d' 19766,1,3 19724,1,1 19724,1,2
}

@test "both orders in one column are refused" {
    { echo day,y && echo 13/02/2024,0 && doubtful 2000 && echo 02/13/2024,0; } >file
    ends 1 'rg-design file' '"02/13/2024" is not a date' 'day first'
}

@test "a year of two digits that might stand first needs --dates" {
    table file day,y 31/12/24,1
    ends 1 'rg-design file' --dates
    gives 'rg-design --dates dmy file | tail -1' 20088,1,1
    assert_equal "$(days 31/12/99)" 10956
}

@test "a later file may not give numbers for dates" {
    table first day,y 2024-12-31,1
    table second day,y 20241231,2
    ends 1 'rg-design first second' 'second:2' 'not a date'
}

@test "a model keeps the order that its column settled, unless the new values tell another" {
    table file day,y 01/02/2024,0 03/02/2024,4 13/02/2024,24
    rg-design file | rg-linfit >model
    assert_equal "$(key model dates)" dmy
    table new day 05/02/2024
    rg-predict model new >predicted
    near "$(cell predicted 05/02/2024 'pred(y)')" 8 1e-8
    table new day 02/05/2024 02/13/2024
    rg-predict model new >predicted
    near "$(cell predicted 02/05/2024 'pred(y)')" 8 1e-8
}

@test "a design names a date that it takes as days, and needs no order for ISO" {
    table file day,y 2024-12-31,1
    gives 'rg-design file' 'day,bias(days day),y' 20088,1,1
    gives "rg-design -y y -x 'month(day)' file" 'month(day),bias,y' 12,1,1
}

@test "a live stream may send its first date after a pause" {
    table file day,y 2024-02-01,0 2024-02-03,4 2024-02-13,24
    rg-design file | rg-linfit >model
    { echo id,day && sleep 0.5 && echo a,2024-02-05; } | rg-predict model >predicted
    near "$(cell predicted a 'pred(y)')" 8 1e-8
}

@test "a time alone is a label, and a fraction of a day in arithmetic" {
    table file time,y 18:00,1 06.00.00,2
    gives 'rg-design -x "time,24*time,hour(time)" file | sed 1d' 18:00,18,18,1,1 06.00.00,6,6,1,2
}

@test "versions and seasons stay labels" {
    table file version,season,y 1.2.10,2011-12,1 1.3.11,2012-13,2
    gives 'rg-design -x version,season file | head -1' 'cat(version),cat(season),bias,y'
}

@test "timestamps go into a design exactly, and as date(1) reads them" {
    seq -f @%.0f -1000000000 2147483 5440302517 >seconds
    { echo t,y && date -u -f seconds +%Y-%m-%dT%H:%M:%SZ,%s; } >file
    rg-design file >design
    gives "rg-design --where 't-y/86400=0' -x t design | wc -l" 3001
}

@test "reading ahead leaves bad rows and quoted line breaks for the run" {
    { echo day,note,y && seq 30000 | sed 's|.*|01/02/2024,"a\nb",&|' && echo torn && echo 13/02/2024,c,0; } >file
    ends 1 'rg-design -x day file >design' file:60002 '1 field'
    gives 'rg-design -x day --bad-rows skip file | sed -n "2p;\$="' 19754,1,1 30002
}

@test "a month is its first day, but seasons that could be months are labels" {
    assert_equal "$(days 2024-12 'Dec 2024' December-2024 2010-11)" '20058 20058 20058 14914'
    table file season,part,y 2009-10,1234-05,1 2010-11,1234-06,2
    gives 'rg-design -x season,part file | head -1' 'cat(season),cat(part),bias,y'
}

@test "a date in the year 1 or 9999 is refused as a null" {
    for null in 9999-12-31 0001-01-01; do
        table file day,y 2024-03-17,1 "$null,2" 1997-05-18,3
        ends 1 'rg-design file' file:3 --na --trust=null
        gives "rg-design --na $null file | cut -d, -f1" day 19799 '' 9999
        ends 0 'rg-design --trust=null file'
    done
}

@test "a picture along a date has dates at its tics" {
    tics() {
        table file 't,y,pred(y)' "$1,1,1" "$2,2,2"
        rg-plot residuals -x t --format gnuplot file | grep 'xtics add' | cut -d"'" -f2 | paste -sd ,
    }
    assert_equal "$(tics 2024-02-28 2024-03-01T12:00)" '02-28 00:00,02-28 12:00,02-29 00:00,02-29 12:00,03-01 00:00,03-01 12:00'
    assert_equal "$(tics 2024-02-27 2024-03-01)" 2024-02-27,2024-02-28,2024-02-29,2024-03-01
    assert_equal "$(tics 2023-10-01 2024-10-05)" 2023-10,2024-01,2024-04,2024-07,2024-10
    assert_equal "$(tics 1950-01-01 1990-01-01)" 1950,1960,1970,1980,1990
    assert_equal "$(tics 1969-12-31T23:58 1970-01-01T00:01)" 23:58,23:59,00:00,00:01
}

@test "the timestamps of logs, of date(1) and of browsers are read" {
    for stamp in 'Tue Dec 31 18:00:00 2024' 'Tue Dec 31 18:00:00 UTC 2024' 'Tue Dec 31 19:00:00 +0100 2024' \
        '31/Dec/2024:13:00:00 -0500' 31DEC2024:18:00:00 2024-12-31_18:00 '2024-12-31  18:00' \
        '2024-Dec-31 18:00' $'12/31/2024 6:00:00\xe2\x80\xafPM' 2024-12-31T20:00:00.000+02:00; do
        assert_equal "$stamp $(days "$stamp")" "$stamp 20088.75"
    done
    assert_equal "$(days 'Wed Jan  1 06:00:00 2025')" 20089.25
    assert_equal "$(days 12/2024 01/2025)" '20058 20089'
}

@test "an hour is not taken for a year" {
    table file day,y 'Jan 15 10:00:00,'{1,2} 'Jan 16 11:00:00,'{3,4}
    gives 'rg-design file | sed -n 1p' 'cat(day),bias,y'
}

@test "a date in a filter may have its time after a blank, and a model replays it" {
    table file t,y '2024-01-31 '{09:00\,1,10:00\,1,13:00\,5,14:00\,5}
    gives "rg-design --where 't>2024-01-31 12:00' file | wc -l" 3
    rg-design -x 't>2024-01-31 12:00' file | rg-linfit >model
    gives 'rg-predict model file | cut -d, -f3' 'pred(y)' 1 1 5 5
}

@test "a year of two digits is from 1950 to 2039" {
    assert_equal "$(days 01-Jan-50 15-Mar-58 31-Dec-39)" '-7305 -4310 25566'
    table file day,y 15-Mar-58,1 02-Feb-35,2 09-May-47,3
    ends 1 'rg-design --bad-rows skip file' file:4 09-May-47 'four digits'
}

@test "dates in the other order are not skipped as bad rows" {
    table file day,y 31/01/2024,1 01/02/2024,2
    ends 1 'rg-design --dates mdy --bad-rows skip file' file:2 'month first'
}

@test "a column may not mix times that have a zone with times that have none" {
    table zoned t,y 2024-10-27,0 2024-10-27T11:00:00Z,1 '2024-10-27 14:00+02:00,2'
    table local t,y '27/10/2024 13:00,3'
    ends 0 'rg-design zoned'
    ends 1 '(cat zoned; echo 2024-10-27T13:00:00,3) | rg-design' stdin:5 'has no time zone'
    ends 1 'rg-design local zoned' zoned:3 'has a time zone'
    ends 0 'rg-design --trust=units local zoned'
}
