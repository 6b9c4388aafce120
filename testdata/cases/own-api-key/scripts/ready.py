import os

print("ready" if os.environ.get("FROST_API_KEY") else "set FROST_API_KEY first")
