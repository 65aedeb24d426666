"""Finds, in machine code, a set of lanes that ptxas trusts after a branch has parted them.

ptxas takes a set from `activemask` to be the same in all lanes that run together, and reads it from
one of them (R2UR) for the test before a shuffle (BRA.DIV or BRA.CONV). That is wrong past a join
(BSYNC), where lanes of another turn of the caller's loop can come in with a set of their own.
"""

import re
from collections import defaultdict, namedtuple

Instruction = namedtuple("Instruction", "address guard name operands")
LINE = re.compile(r"/\*([0-9a-f]{4,})\*/\s+(@!?U?P\w )?(\S+?)(?: ([^;]*))?;")
COPIES = ("R2UR", "MOV", "UMOV", "IMAD.MOV", "IMAD.U32")
WRITES_NO_REGISTER = re.compile(r"\w*SETP|ST|RED(?!UX)|BRA|WARPSYNC")


def parse(listing):
    return [
        Instruction(int(address, 16), guard, name, re.findall(r"\w+", operands))
        for address, guard, name, operands in LINE.findall(listing)
    ]


def predecessors(code):
    """Of each instruction that can be reached without the slow path of such a test."""
    place = {each.address: i for i, each in enumerate(code)}
    found, pending = defaultdict(list), [0]
    while pending:
        i = pending.pop()
        _, guard, name, operands = code[i]
        jumps = name.startswith(("BRA", "CALL.REL")) and name != "BRA.DIV" and guard != "@!PT "
        always_jumps = name == "BRA" and len(operands) == 1
        ends = always_jumps or name.startswith(("EXIT", "RET", "CALL.ABS", "BPT"))
        following = [place[int(operands[-1], 16)]] if jumps else []
        if name != "BRA.CONV" and (guard or not ends):
            following.append(i + 1)
        for j in following:
            if j not in found:
                pending.append(j)
            found[j].append(i)
    return found


def comes_through_a_join(code, before, start, register):
    pending, seen = [(i, register, False) for i in before[start]], set()
    while pending:
        state = pending.pop()
        if state in seen:
            continue
        seen.add(state)
        i, register, joined = state
        _, _, name, operands = code[i]
        registers = [each for each in operands if re.fullmatch(r"U?R(\d+|Z)", each)]
        if registers[:1] == [register] and not WRITES_NO_REGISTER.match(name):
            if name.startswith("VOTE") and joined:
                return True
            if not name.startswith(COPIES) or len(registers) == 1:
                continue
            register = registers[-1]
        joined = joined or name.startswith(("BSYNC", "YIELD", "CALL"))
        pending += [(j, register, joined) for j in before.get(i, ())]
    return False


def trusted_after_a_join(listing):
    """The addresses of such tests in one kernel."""
    code = parse(listing)
    before = predecessors(code)
    return [
        hex(code[i].address)
        for i in sorted(before)
        if code[i].name in ("BRA.DIV", "BRA.CONV")
        and re.fullmatch(r"UR\d+", code[i].operands[0])
        and comes_through_a_join(code, before, i, code[i].operands[0])
    ]
