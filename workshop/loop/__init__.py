"""The loop, the gate and a tool. Start reading at `take_turns` in turns.py."""
