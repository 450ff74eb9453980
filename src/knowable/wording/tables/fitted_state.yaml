en:
  title: "What the pipeline learned"
  sentence: "It holds {count:,} values, all from the training rows, in the steps {steps}."
zh:
  title: "流水线学到了什么"
  sentence: "共 {count:,} 个值，全部来自训练集，所属步骤为 {steps}。"
