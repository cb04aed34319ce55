"""Shows that each rule of tools/check_layers.py can fail."""
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CHECKER = Path(__file__).resolve().parents[2] / "tools/check_layers.py"


def problems_in(files):
    """Each file is given as the headers that it includes, or for an interface its lines."""
    with tempfile.TemporaryDirectory() as folder:
        for name, lines in files.items():
            path = Path(folder, "lib", name)
            path.parent.mkdir(parents=True, exist_ok=True)
            form = "{}\n" if name.endswith(".txt") else "#include <{}>\n"
            path.write_text("".join(map(form.format, lines)))
        done = subprocess.run([sys.executable, CHECKER, folder], capture_output=True, text=True)
        assert done.returncode == bool(done.stderr)
        return done.stderr


class CheckLayers(unittest.TestCase):
    def test_an_include_that_runs_up_is_refused(self):
        for source, header in [("prefab/core/a.hpp", "prefab/world/world.hpp"),
                               ("prefab/world/a.cpp", "toolchain/syntax/text.hpp"),
                               ("toolchain/emit/a.cpp", "prefab/compiler/compiler.hpp"),
                               ("prefab/compiler/input.hpp", "toolchain/syntax/text.hpp")]:
            self.assertIn("may not include", problems_in({source: [header]}))

    def test_an_inner_header_must_be_listed_and_a_listed_one_needed(self):
        use = {"prefab/world/a.cpp": ["prefab/core/detail/b.hpp", "prefab/core/public.hpp"]}
        listing = {"prefab/core/interface.txt": ["# Why.", "detail/b.hpp"]}
        self.assertIn("does not list detail/b.hpp", problems_in(use))
        self.assertIn("no other module includes", problems_in(listing))
        self.assertEqual(problems_in(use | listing), "")

    def test_no_header_and_no_folder_of_the_toolchain_leads_back_to_itself(self):
        self.assertIn("circle", problems_in({"prefab/core/a.hpp": ["prefab/core/detail/b.hpp"],
                                             "prefab/core/detail/b.hpp": ["prefab/core/a.hpp"]}))
        self.assertIn("circle", problems_in({"toolchain/emit/a.cpp": ["toolchain/emit/in/b.hpp"],
                                             "toolchain/emit/in/b.cpp": ["toolchain/emit/c.hpp"]}))


if __name__ == "__main__":
    unittest.main()
