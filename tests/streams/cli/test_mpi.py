"""tallymark::mpi under a real mpirun, against the command's single pass."""

import itertools
import random
import subprocess

from harness import BINARY, BUILD, CommandTest

MPIRUN = [
    "mpirun", "--allow-run-as-root", "--oversubscribe", "--mca", "btl", "self,vader",
    "--mca", "pml", "ob1", "--mca", "oob_tcp_if_include", "lo",
]  # fmt: skip


class Mpi(CommandTest):
    def mpirun(self, ranks, program, *args):
        command = [*MPIRUN, "-n", str(ranks), BUILD / program, *map(str, args)]
        return subprocess.check_output(command, cwd=self.folder, text=True, timeout=90)

    def results(self, name, ranks):
        return [self.bytes(f"{name}.{rank}") for rank in range(ranks)]

    def test_any_ranks_and_partitions_give_the_single_pass(self):
        rng = random.Random(1)
        rows = [(i % 2, rng.random(), rng.choice("abc"), rng.randrange(300)) for i in range(2000)]
        single = ["eval", self.table("y,p,k,t", rows), *BINARY, "--bins", 100, "--save"]
        self.run_command(*single, "plain")
        self.run_command(*single, "nested", "--by", "k", "--time", "t", "--window", "1m")
        for ranks, parts in itertools.product((1, 3, 4), (1, 7, 64)):
            with self.subTest(ranks=ranks, parts=parts):
                shares = [[] for _ in range(parts)]
                for row in rows:
                    # Part 1 stays empty, and part 2 gets only positive rows.
                    part = rng.randrange(parts)
                    shares[0 if part == 1 or (part == 2 and not row[0]) else part].append(row)
                for part, share in enumerate(shares):
                    self.file("".join("{} {} {} {}\n".format(*row) for row in share), f"part{part}")
                self.mpirun(ranks, "tests/mpi_worker", parts)
                self.assertEqual(self.results("all", ranks), [self.bytes("plain")] * ranks)
                self.assertEqual(self.results("nested", ranks), [self.bytes("nested")] * ranks)
                self.assertEqual(self.results("to_last", ranks)[-1], self.bytes("plain"))

    def test_a_fault_on_one_rank_is_the_same_error_on_all(self):
        for ranks in (3, 4):
            self.mpirun(ranks, "tests/mpi_worker", 0)
            for name, cause in [
                ("damaged", f"DATA_LOSS: rank {ranks - 1}: "),
                ("options", f"and {ranks - 1}: the states differ in `bins`"),
                ("type", "regression"),
                ("roots", "different roots"),
                ("no_root", "is not one of"),
            ]:
                (error,) = set(self.results(name, ranks))
                self.assertIn(cause, error.decode())

    def test_the_example(self):
        self.assertEqual(self.mpirun(4, "docs/examples/example_ranks"), "0.75\n")
