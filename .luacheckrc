std = "lua54"
max_line_length = 110
include_files = { "bridge/**/*.lua" }
globals = { "empire" }

-- These set up the globals that scripts see.
files["bridge/empire_bridge/scripting/lua"] = {
  globals = { "arg", "print", "house", "calendar", "effect", "MinYear" },
}
