# Removes Sightwalk, and leaves studies, exports and preferences.
set -eu
folder=$(cd "$(dirname "$0")/.." && pwd)
program=$folder/sightwalk-program
"$program/bin/python3" -I "$program/register.py" remove
rm -rf "$program"
rmdir "$folder" 2>/dev/null || true
echo "Sightwalk is uninstalled."
