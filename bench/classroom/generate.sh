#!/usr/bin/env bash
# generate.sh FOLDER STUDENTS [mixed|ordinary] [08|09]: makes up a class whose marks are known without the grader.
# FOLDER gets submissions/, assignments/bench/assignment.toml and expected.csv, which grades.csv must equal.
set -euo pipefail

folder=${1:?Usage: generate.sh FOLDER STUDENTS [mixed|ordinary] [08|09]}
students=${2:?How many students?}
mix=${3:-mixed}
exercise=${4:-08}
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")

die() {
    echo "$1" >&2
    exit 2
}

# answer KIND MARK EDIT: EDIT is a sed program for the solution. MARK is worked out from the rules in docs/marks.md,
# with 6 points for the method, 3 for being correct and 1 for being tidy.
declare -A marks=([empty]=0 [missing]=0) edits=()
answer() {
    marks[$1]=$2 edits[$1]=$3
}

# A host loop stays on one line, so that its feedback names the same line wherever time ran out.
answer right 10 ''
answer typo 0 's/threadIdx\.x/threadidx.x/'
answer leak 9 '/cudaFree(d_b)/d'
answer wrong_formula 7 's/a\[i\] + b\[i\];/a[i] - b[i];/'
answer wrong_print 9 's/printf("c\[/printf("C[/'
answer no_guard 7 's/if (i < n) {/{/'
answer on_the_host 1 's/scaleAdd<<<.*/for (int i = 0; i < N; i++) h_c[i] = 2 * h_a[i] + h_b[i];/; /DeviceToHost/d'
answer host_spins 7 's/^int main() {/&\n    for (volatile int spins = 1; spins != 0;) {}/'
answer host_sleeps 7 's/^int main() {/#include <unistd.h>\n&\n    for (volatile int naps = 1; naps != 0;) sleep(1);/'
answer kernel_hangs 7 's/if (i < n) {/while (n == N \&\& *(volatile const int *)b == 1) {}\n    &/'
answer flood 7 's/^int main() {/&\n    for (volatile int talks = 1; talks != 0;) puts("Is anybody there?");/'
answer crash 7 's/^int main() {/&\n    int *volatile nowhere = nullptr;\n    *nowhere = 1;/'

case $exercise in
    08)
        solution=$root/solutions/08-vector-add/scale_add.cu
        ordinary=(right no_guard right leak right wrong_formula right wrong_print right on_the_host right typo)
        ;;
    09)
        solution=$(echo "$root"/solutions/09-*/*.cu)
        ordinary=(right leak right wrong_formula right wrong_print right)
        ;;
    *) die "The exercise is 08 or 09." ;;
esac
[[ $mix == ordinary || ($mix == mixed && $exercise == 08) ]] || die "The class is ordinary, or for 08 also mixed."
[[ $students =~ ^[1-9][0-9]*$ ]] || die "STUDENTS is a number."
[[ ! -e $folder/submissions ]] || die "$folder holds a class already."

# Each hundred of a mixed class starts with these, so that a small class has a bit of everything.
opening=(right no_guard leak wrong_formula on_the_host typo crash flood host_sleeps kernel_hangs empty missing host_spins)

write_answer() {
    local number=$1 kind=$2 home=$3
    local file=$home/${solution##*/}
    case $kind in
        missing) echo "Student $number ran out of time." > "$home/notes.txt" ;;
        empty) printf '%*s' $((number / 100)) '' > "$file" ;;
        *)
            sed "${edits[$kind]}" "$solution" > "$file"
            if [[ $kind != right ]] && cmp --silent "$solution" "$file"; then die "The edit $kind changed nothing."; fi
            # The kernel differs too, so that no cache could pass one student's build off as another's.
            sed --in-place "/^__global__/,/^}/ s/\\bi\\b/i$number/g" "$file"
            echo "int student$number() { return $number; }" >> "$file"
            ;;
    esac
}

mkdir -p "$folder/assignments/bench"
cat > "$folder/assignments/bench/assignment.toml" << END
format = 1
time_limit = 5

[[exercises]]
exercise = "$exercise"
points = 10
END

echo "student,$exercise,total" > "$folder/expected.csv"
for ((number = 0; number < students; number++)); do
    kind=${ordinary[number % ${#ordinary[@]}]}
    if [[ $mix == mixed ]]; then kind=${opening[number % 100]:-$kind}; fi
    printf -v student 's%04d-%s' "$number" "$kind"
    mkdir -p "$folder/submissions/$student"
    write_answer "$number" "$kind" "$folder/submissions/$student"
    echo "$student,${marks[$kind]},${marks[$kind]}" >> "$folder/expected.csv"
done
