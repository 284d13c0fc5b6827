"""fused_lines.py FILE.ptx: the source lines at which nvcc fused a product and a sum, or left ptxas free to.

An instruction with a rounding mode in its name, such as add.rn.f32, is never fused.
"""

import re
import sys
from pathlib import Path

text = Path(sys.argv[1]).read_text()
files = dict(re.findall(r'\.file\s+(\d+) "([^"]*)"', text))
sources = {key: Path(path).read_text().splitlines() for key, path in files.items()}
fused, products, place, source = set(), set(), "", ""
for line in text.splitlines():
    name, *operands = re.findall(r"[%\w.$]+", line) or [""]
    step = re.sub(r"\.f(32|64)$", "", name) if re.search(r"\.f(32|64)$", name) else ""
    takes_product = not products.isdisjoint(operands[1:])
    if line.startswith("}"):
        products = set()
    elif name == ".loc":
        place, source = f"{files[operands[0]]}:{operands[1]}", sources[operands[0]][int(operands[1]) - 1]
    elif step == "mul" or (step in ("neg", "mov") and takes_product):
        products.add(operands[0])
    elif (step in ("add", "sub") and takes_product) or (step.startswith("fma") and "::fma" not in source):
        fused.add(place)
print("\n".join(sorted(fused)))
