//! `lab submit` on a real one-node Slurm, which the test starts on loopback and stops again.

use std::fs::{self, Permissions};
use std::net::{TcpListener, ToSocketAddrs};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;
use std::thread;
use std::time::Duration;

use rustix::process::Signal;

use crate::support::*;

struct Cluster<'a> {
    sandbox: &'a Sandbox,
    daemons: Vec<Background>,
}

impl<'a> Cluster<'a> {
    fn start(sandbox: &'a Sandbox) -> Self {
        let mut cluster = Self { sandbox, daemons: Vec::new() };
        // The daemons listen on whatever the host's own name resolves to.
        let host = cluster.run("uname -n");
        let is_loopback =
            (host.as_str(), 0).to_socket_addrs().unwrap().all(|a| a.ip().is_loopback());
        assert!(is_loopback, "{host} must resolve to a loopback address");
        let listeners = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let [controller_port, node_port] = listeners.map(|it| it.local_addr().unwrap().port());
        let (user, home) = (cluster.run("id -un"), sandbox.path("slurm").display().to_string());
        let settings = format!(
            "ClusterName=test
            SlurmctldHost={host}(127.0.0.1)
            SlurmctldPort={controller_port}
            SlurmdPort={node_port}
            CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
            SlurmUser={user}
            SlurmdUser={user}
            AuthInfo=socket={home}/munge.socket,cred_expire=5
            StateSaveLocation={home}/state
            SlurmdSpoolDir={home}/spool
            SlurmctldPidFile={home}/controller.pid
            SlurmdPidFile={home}/node.pid
            ProctrackType=proctrack/linuxproc
            TaskPlugin=task/none
            MpiDefault=none
            MaxArraySize=4
            SelectType=select/cons_tres
            SelectTypeParameters=CR_CPU
            SchedulerParameters=sched_interval=1,batch_sched_delay=0
            SlurmdParameters=config_overrides
            NodeName=node NodeHostname={host} NodeAddr=127.0.0.1 CPUs=2
            PartitionName=all Nodes=node Default=YES\n"
        );
        sandbox.write("slurm/slurm.conf", settings.replace("  ", ""));
        // Munge wants every user to be able to reach its socket.
        fs::set_permissions(sandbox.path(""), Permissions::from_mode(0o755)).unwrap();
        cluster.run(&format!("mungekey --create --keyfile={home}/munge.key"));
        cluster.start_daemon(&format!(
            "munged --foreground --socket={home}/munge.socket --key-file={home}/munge.key \
             --pid-file={home}/munge.pid --seed-file={home}/munge.seed"
        ));
        wait_until("munged listens", || sandbox.path("slurm/munge.socket").exists());
        cluster.start_daemon("slurmctld -D -c");
        cluster.start_daemon("slurmd -D -N node");
        wait_until("the node is up", || {
            thread::sleep(Duration::from_millis(200));
            for daemon in &mut cluster.daemons {
                assert!(daemon.0.try_wait().unwrap().is_none(), "{}", daemon.messages());
            }
            cluster.command("sinfo -h -o %t").output().unwrap().stdout == b"idle\n"
        });
        cluster
    }

    fn start_daemon(&mut self, line: &str) {
        self.daemons.push(Background::spawn(self.sandbox, &mut self.command(line)));
    }

    fn command(&self, line: &str) -> Command {
        let words = words(line);
        let program = if words[0] == "lab" { env!("CARGO_BIN_EXE_lab") } else { words[0] };
        let mut command = Command::new(program);
        command.args(&words[1..]).current_dir(self.sandbox.path(""));
        command.env("SLURM_CONF", self.sandbox.path("slurm/slurm.conf"));
        command.env("LAB_CACHE_DIR", self.sandbox.path("cache"));
        command
    }

    fn run(&self, line: &str) -> String {
        let output = self.command(line).output().unwrap();
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }

    /// The number of the array's job.
    fn submit(&self) -> String {
        words(&self.run("lab submit e.toml --shards 2 --out r -- --time=5"))[2].to_owned()
    }

    fn wait_until_idle(&self) {
        wait_until("the queue is empty", || {
            thread::sleep(Duration::from_millis(500));
            self.run("squeue -h").is_empty()
        });
    }
}

impl Drop for Cluster<'_> {
    fn drop(&mut self) {
        let _ = self.command("scancel --me").output();
        while let Some(mut daemon) = self.daemons.pop() {
            if daemon.0.try_wait().unwrap().is_none() {
                daemon.stop(Signal::TERM);
            }
            eprintln!("{}", daemon.messages());
        }
    }
}

#[test]
#[ignore = "needs munged, slurmctld and slurmd, and takes a minute"]
fn cancelled_and_requeued_tasks_end_with_the_rows_of_one_run() {
    let sandbox =
        with_config("games = 120\n[agents.flat]\nkind = 'flat'\nbudget.simulations = 400");
    let cluster = Cluster::start(&sandbox);

    let array = cluster.submit();
    wait_until("a game is saved", || {
        rows_so_far(&sandbox, "r/shard-0") > 0 && rows_so_far(&sandbox, "r/shard-1") > 0
    });
    cluster.run(&format!("scancel {array}_0"));
    cluster.run(&format!("scontrol requeue {array}_1"));
    cluster.wait_until_idle();
    assert_contains(&sandbox.read("r/slurm/shard-1.log"), "Carrying on after");
    assert_eq!(manifest(&sandbox, "r/shard-1")["complete"], true);
    assert_eq!(manifest(&sandbox, "r/shard-0")["complete"], false);
    assert!(!sandbox.path("r/games.csv").exists(), "the merge waits for every shard");

    cluster.submit();
    cluster.wait_until_idle();
    assert_contains(&sandbox.read("r/slurm/shard-0.log"), "Carrying on after");
    sandbox.succeed("run e.toml --out calm");
    assert_eq!(games(&sandbox, "r"), games(&sandbox, "calm"));
}

#[test]
#[ignore = "needs munged, slurmctld and slurmd"]
fn users_options_are_kept_to_the_job_that_they_concern() {
    let sandbox = with_config("games = 8\nsize = '2x2'\nagents.a.kind = 'optimal'");
    let cluster = Cluster::start(&sandbox);
    let refusal = cluster.command("lab submit e.toml --shards 5 --out r").output().unwrap();
    assert_contains(&String::from_utf8_lossy(&refusal.stderr), "MaxArraySize");
    cluster.run("lab submit e.toml --shards 4 --out r -- --test-only");
    assert!(!sandbox.path("r").exists() && !sandbox.path("cache").exists());

    let options = "--array=0-3%1 --exclusive --export=NONE --quiet --hold";
    let jobs = cluster.run(&format!("lab submit e.toml --shards 4 --out r -- {options}"));
    let (array, merge) = (words(&jobs)[2], words(&jobs)[5]);
    let queue = cluster.run("squeue -h --sort=i -o %i");
    assert_eq!(words(&queue), [&format!("{array}_[0-3%1]"), merge]);
    cluster.run(&format!("scontrol release {array},{merge}"));
    cluster.wait_until_idle();
    assert_eq!(games(&sandbox, "r").len(), 8);
    let log = sandbox.read("r/slurm/shard-3.log");
    assert!(log.contains("on 2 threads") && !log.contains("Solving"), "{log}");
}
