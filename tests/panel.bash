# Seeded tables for tests of the solver. tests/crosscheck/figures.R reads them too.

# panel: 24 firms in 6 years, with gaps. Each firm is in one sector. y is linear, hit is logistic, and
# claims are counts over a span of time, which vary more than Poisson's. No level is pure.
panel() {
    awk 'function u() { seed = seed * 48271 % 2147483647; return seed / 2147483647 }
        BEGIN {
            seed = 29
            print "firm,year,sector,kind,x,v,w,n,span,y,hit,claims"
            for (firm = 1; firm <= 24; firm++) for (year = 1; year <= 6; year++) {
                if (year > 2 && u() < 0.2) continue
                x = 2 * u() + firm % 3 / 2; v = u() + year / 6; span = 1 + 3 * u(); shock = u()
                eta = x / 2 - v + firm % 4 / 3
                printf "f%02d,y%d,s%d,k%d,%.3f,%.3f,%.2f,%d,%.1f,%.3f,%d,%d\n", firm, year, firm % 8, 3 * u(), x, v,
                    0.2 + u(), 1 + 3 * u(), span, eta + shock * x,
                    year <= 2 ? (firm + year) % 2 : u() * (1 + exp(-eta)) < 1,
                    (year == 1) - log(u()) * span * exp(eta)
            }
        }'
}

# The firm f91 has one row. Without it so has the year y9, and without that so has the firm f90.
lone_rows() {
    printf '%s\n' f90,y1,s90,k0,1,0,1,1,1,5,1,3 f90,y9,s90,k1,2,1,1,1,1,-2,0,1 f91,y9,s91,k2,0,2,1,1,1,7,1,9
}

# Firms with no hit and no claim. One sorts first, and so is the reference.
pure_rows() {
    printf '%s,1,1,2,0,0,0\n' f00,y1,s0,k0,1,0 f00,y2,s0,k1,3,1 f00,y3,s0,k2,2,1 f80,y2,s1,k0,0.5,1 f80,y5,s1,k1,1,2
}

# grid SIDE EXPRESSION: a square of a and b, in which c is the expression of them.
grid() {
    awk -v side="$1" 'BEGIN {
        print "a,b,c,x,y"
        for (a = 0; a < side; a++) for (b = 0; b < side; b++) for (copy = 0; copy < 2; copy++) {
            i++
            print a "," b "," '"$2"' "," i * i % 17 "," i * i * i % 23
        }
    }'
}
