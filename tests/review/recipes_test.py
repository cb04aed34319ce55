"""Runs the examples and git recipes of docs/review.md and docs/team.md on the sample project.

usage: recipes_test.py PREFABC
"""
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parents[2]
MANUAL = "".join((ROOT / f"docs/{page}.md").read_text("utf-8") for page in ("review", "team"))


def block_under(heading, language, skip=0):
    opening = f".*?^```{language}\\n" * (skip + 1)
    pattern = rf"^#+ {re.escape(heading)}\n{opening}(.*?)^```"
    return re.search(pattern, MANUAL, re.DOTALL | re.MULTILINE)[1]


class Recipes(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.home = Path(scratch.name)
        self.project = self.home / "my project"
        for folder in ("schemas", "prefabs"):
            shutil.copytree(ROOT / folder, self.project / folder)
        self.environment = {
            **{name: value for name, value in os.environ.items() if not name.startswith("GIT_")},
            "PATH": os.pathsep.join([str(self.home), str(PREFABC.parent), os.environ["PATH"]]),
            "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        self.shell("git init -q; git config user.name test; git config user.email test@example.com")
        self.commit()

    def shell(self, script, status=0, **variables):
        done = subprocess.run(["sh", "-ec", script], cwd=self.project, capture_output=True,
                              text=True, env={**self.environment, **variables})
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stdout

    def commit(self):
        return self.shell("git add -A; git commit -qm step; git rev-parse HEAD").strip()

    def edit(self, old="radius: 2", new="radius: 3"):
        ships = self.project / "prefabs/ships.yaml"
        ships.write_text(ships.read_text("utf-8").replace(old, new), "utf-8")

    def expect_transcript(self, heading, status):
        command, shown = block_under(heading, "console").split("\n", 1)
        self.assertEqual(self.shell(command.removeprefix("$ "), status), shown)

    def test_the_diff_example_is_what_it_prints(self):
        self.edit()
        self.expect_transcript("Reading it", 1)

    def test_the_explain_example_is_what_it_prints(self):
        self.expect_transcript("explain", 0)

    def test_the_examples_for_teams_are_what_it_prints(self):
        for heading in ("list", "uses", "rename"):
            self.expect_transcript(heading, 0)

    def test_the_merge_driver_can_be_set_up_by_hand(self):
        self.shell(block_under("Setting up", "sh", skip=1))
        self.commit()
        for name in ("Left", "Right"):
            self.shell(f"git checkout -qb {name} {'HEAD~' * (name == 'Right')}; "
                       f"echo '  {name}: {{}}' >> prefabs/ships.yaml")
            self.commit()
        self.assertRegex(self.shell("git merge -q Left -m both; prefabc list"), r"(?s)Left.*Right")

    def test_a_rename_that_was_killed_can_be_finished(self):
        self.shell("cp -R prefabs old; prefabc rename field Weapon.damage harm --no-was")
        whole = self.shell("git diff")
        self.shell('for file in prefabs/*; do mv "$file" "$file.prefab-new"; done; '
                   "mv old/* prefabs")
        self.shell("prefabc check", 1)
        self.shell(block_under("If it is interrupted", "sh"))
        self.assertEqual(self.shell("git diff"), whole)

    def test_difftool_shows_what_an_edit_reaches_in_other_files(self):
        self.edit()
        shown = self.shell(block_under("git difftool", "sh"))
        self.assertIn("radius: 2 -> 3", shown)
        self.assertIn("Outpost", shown)

    def test_difftool_copes_with_a_new_prefab_that_needs_a_changed_type(self):
        (self.project / "schemas/fuel.yaml").write_text("components: {Fuel: {}}")
        self.commit()
        (self.project / "schemas/fuel.yaml").write_text("components: {Fuel: {fields: {left: f32}}}")
        (self.project / "prefabs/can.yaml").write_text(
            "prefabs: {Can: {components: {Fuel: {left: 5}}}}")
        self.shell("git add -A")
        self.assertIn("1 prefab differs: 1 added", self.shell(block_under("git difftool", "sh")))

    def test_textconv_shows_a_bundle_as_text(self):
        self.shell(block_under("Bundles in git diff", "sh") + "prefabc compile -o game.pfb")
        self.commit()
        self.edit()
        shown = self.shell("prefabc compile -o game.pfb; git diff game.pfb")
        self.assertRegex(shown, r"(?m)^-.*radius: 2")
        self.assertRegex(shown, r"(?m)^\+.*radius: 3")

    def test_the_workflow_comments_on_differences_and_fails_on_errors(self):
        workflow = yaml.safe_load(block_under("A comment on each pull request", "yaml"))
        script = workflow["jobs"]["diff"]["steps"][-1]["run"]
        (self.home / "gh").write_text('#!/bin/sh\necho "$1 $2 $3"\ncat "$5"\n')
        (self.home / "gh").chmod(0o755)
        variables = {"NUMBER": "7", "GITHUB_STEP_SUMMARY": str(self.home / "summary")}
        self.shell("git branch request; git checkout -qb base")
        (self.project / "prefabs/other.yaml").write_text("prefabs: {NotOfThisRequest: {}}")
        self.commit()

        def run_on_merge(old, new, status=0):
            self.shell("git checkout -q request")
            self.edit(old, new)
            self.commit()
            self.shell("git checkout -q --detach base; git merge -q --no-ff -m merge request")
            return self.shell(script, status, **variables)

        self.assertEqual(run_on_merge("radius: 2", "radius:  2"), "")
        comment = run_on_merge("radius:  2", "radius: 3")
        self.assertRegex(comment, r"(?s)^pr comment 7\n### .*2 -> 3")
        self.assertNotIn("NotOfThisRequest", comment)
        self.shell("git checkout -q request; sed -i 's/damage: i32/damage: i16/' schemas/*.yaml")
        self.assertIn("may fail to migrate", run_on_merge("", "", 3))
        self.assertEqual(run_on_merge("radius: 3", "radus: 3", 2), "")


if __name__ == "__main__":
    PREFABC = Path(sys.argv.pop(1)).resolve()
    unittest.main()
