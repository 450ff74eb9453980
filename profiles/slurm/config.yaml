# Heavy stages go to Slurm, each with the threads, memory and minutes that its data call for.
executor: slurm
jobs: 8
local-cores: 2     # for the small stages, which stay on the submitting machine
retries: 1         # for a job that was cancelled, or lost its node
latency-wait: 60   # a shared file system may show a node's results late
# Name yours here, or on the command line after --default-resources:
# default-resources:
#   slurm_partition: compute
#   slurm_account: research
