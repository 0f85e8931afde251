"""Time and memory, as a new user meets them: a fresh process and an empty home, with the models downloaded."""

import json
import os
import subprocess
import sys
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from platewise.tools.errors import PlatewiseError
from platewise.tools.pretrained import CHAT_MODEL, PHOTO_ENCODER, TEXT_ENCODER

_QUESTIONS = ("Would this help me put on muscle?", "Any way to get the fat down?", "How much iron is in kale?")


def time_first_start(photo: Path) -> dict[str, object]:
    import resource

    for model in (CHAT_MODEL, PHOTO_ENCODER, TEXT_ENCODER):
        model.fetch()
    messages = [{"photo": str(photo)}, *({"text": text} for text in _QUESTIONS), {"photo": str(photo)}]
    command = [sys.executable, "-c", "from platewise.assistant.cli.main import main; main()", "chat", "--json"]
    with TemporaryDirectory() as home:
        times = [perf_counter()]
        environment = os.environ | {"PLATEWISE_HOME": home}
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment) as chat:
            assert chat.stdin and chat.stdout
            for message in messages:
                chat.stdin.write(json.dumps(message).encode() + b"\n")
                chat.stdin.flush()
                if error := json.loads(chat.stdout.readline()).get("error"):
                    raise PlatewiseError(error)
                times.append(perf_counter())
    first, *text_turns, photo_turn = (round(end - start, 1) for start, end in pairwise(times))
    peak_bytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return {
        "start_and_first_photo_s": first,
        "text_turns_s": text_turns,
        "repeated_photo_turn_s": photo_turn,
        "peak_memory_gb": round(peak_bytes / 1e9, 2),
    }
