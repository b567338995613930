#!/usr/bin/python3 -BIS
"""A compiler launcher that spares the tests of the packages from compiling the project again and again.

Where the checkout's own build compiled the same file with the same flags, it copies that object. Its first
argument is a JSON file of those objects, which conftest.py writes for a snapshot of the checkout.
"""

import json
import os
import shutil
import sys

# Past this many, the tests would be too slow to be of use.
MOST_COMPILED = 30


def identity(command, directory):
    """What decides the object, apart from the files' contents, whichever tree the command is for."""
    object_root = os.path.join(directory, command[command.index("-o") + 1]).rpartition("/CMakeFiles/")[0]
    while not os.path.exists(object_root + "/scree.pc") and object_root != "/":
        object_root = os.path.dirname(object_root)
    source_root = next((word[2:] for word in command if os.path.exists(word[2:] + "/cmake/seal.py")), "?")
    source = command[command.index("-c") + 1]
    with open(source) as file:
        batch = file.read().split() if "/Unity/" in source else []
    words, rest = [], iter([*command[1:], *batch])
    for word in rest:
        if word in ("-o", "-MT", "-MF"):
            next(rest)
        elif word == "-isystem":
            words.append(os.path.realpath(next(rest)))
        elif word.startswith("-D"):  # A path in a definition ends up in the object, so it must be the same.
            words.append(word)
        elif word != "-MD":
            words.append(word.replace(object_root, "<build>").replace(source_root, "<source>"))
    return " ".join([os.path.realpath(command[0]), *words])


def main(index, *command):
    def after(flag):
        return command[command.index(flag) + 1]

    with open(index) as file:
        known = json.load(file).get(identity(command, os.getcwd()))
    source, output = after("-c"), os.path.abspath(after("-o"))
    with open(index + ".compiled", "a+") as log:
        log.write("" if known else source + "\n")
        log.seek(0)
        if len(log.readlines()) > MOST_COMPILED:
            sys.exit(f"the files in {log.name} have other flags than in the checkout's build")
    if not known:
        os.execv(command[0], command)
    shutil.copyfile(known, output)
    with open(after("-MF"), "w") as file:
        file.write(f"{after('-MT')}: {source}\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
