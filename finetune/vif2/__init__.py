"""VIF² as published (Qi et al., 2025): a finetuned ImageNet backbone, fused with an ingredient list."""
