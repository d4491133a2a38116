# Run by the Linux bundle once it has unpacked itself. It may be given a folder to install into.
set -eu
unpacked=$PWD
cd "$USER_PWD"
folder=${1:-${XDG_DATA_HOME:-$HOME/.local/share}/sightwalk}
mkdir -p "$folder"
program=$(cd "$folder" && pwd)/sightwalk-program

# An earlier version stays until this one is whole, and is known to run here.
trap 'rm -rf "$program.new"' EXIT
rm -rf "$program.new"
cp -a "$unpacked" "$program.new"
"$program.new/command/sightwalk" --version
rm -rf "$program"
mv "$program.new" "$program"
"$program/bin/python3" -I "$program/register.py" add

echo "Sightwalk is in your applications menu. Its command is $HOME/.local/bin/sightwalk."
echo "To uninstall it: sh \"$program/uninstall.sh\""
