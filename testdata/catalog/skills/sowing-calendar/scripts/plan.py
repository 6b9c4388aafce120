import csv
import sys
from datetime import date, timedelta

DEFAULT_WEEKS = {"leek": 10, "pea": 4, "tomato": 6}

frost = date.fromisoformat(sys.argv[3])
print("BEGIN:VCALENDAR")
with open(sys.argv[1], newline="") as inventory:
    for row in csv.DictReader(inventory):
        weeks = row.get("weeks") or DEFAULT_WEEKS.get(row["crop"]) or sys.exit(f"unknown crop: {row['crop']}")
        day = frost - timedelta(weeks=int(weeks))
        print(f"BEGIN:VEVENT\nDTSTART;VALUE=DATE:{day:%Y%m%d}\nSUMMARY:Sow {row['crop']}\nEND:VEVENT")
print("END:VCALENDAR")
