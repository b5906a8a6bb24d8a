//! `#[derive(SystemParam)]`.

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::visit_mut::VisitMut;
use syn::{Data, DeriveInput, Error, Fields, GenericParam, Index, Lifetime, Result, parse_quote};

/// Replaces the struct's own lifetime with `'static`.
struct MakeStatic<'a>(&'a Lifetime);

impl VisitMut for MakeStatic<'_> {
    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        if lifetime == self.0 {
            *lifetime = Lifetime::new("'static", Span::call_site());
        }
    }
}

pub fn expand(item: TokenStream) -> Result<TokenStream> {
    let root = crate::scheduler_path();
    let DeriveInput { ident, generics, data, .. } = syn::parse2(item)?;
    let fields = match data {
        Data::Struct(syn::DataStruct { fields: Fields::Named(fields), .. }) => fields.named,
        _ => return Err(Error::new(ident.span(), "SystemParam needs a struct with named fields")),
    };
    let lifetimes: Vec<_> = generics.lifetimes().collect();
    let [lifetime] = lifetimes[..] else {
        return Err(Error::new(
            ident.span(),
            "SystemParam needs a struct with exactly one lifetime",
        ));
    };
    let mut make_static = MakeStatic(&lifetime.lifetime);

    let mut generics = generics.clone();
    generics.params =
        generics.params.into_iter().filter(|p| !matches!(p, GenericParam::Lifetime(_))).collect();
    make_static.visit_generics_mut(&mut generics);
    let type_params: Vec<_> = generics.type_params().map(|p| p.ident.clone()).collect();
    for param in &type_params {
        generics.make_where_clause().predicates.push(parse_quote!(#param: 'static));
    }
    let arguments = generics.params.iter().map(|param| match param {
        GenericParam::Type(param) => &param.ident,
        GenericParam::Const(param) => &param.ident,
        GenericParam::Lifetime(param) => &param.lifetime.ident,
    });
    let arguments = quote!(#(#arguments),*);
    let (declaration, _, where_clause) = generics.split_for_impl();

    let names = fields.iter().map(|field| &field.ident);
    let indices = (0..fields.len()).map(Index::from);
    let params: Vec<_> = fields
        .iter()
        .map(|field| {
            let mut ty = field.ty.clone();
            make_static.visit_type_mut(&mut ty);
            quote!(<#ty as #root::SystemParam>)
        })
        .collect();

    // The state is a struct of its own so that private field types stay out of the public impl.
    Ok(quote! {
        #[allow(clippy::type_complexity, clippy::multiple_bound_locations)]
        const _: () = {
            #[doc(hidden)]
            pub struct __State #declaration #where_clause {
                fields: (#(#params::State,)*),
                marker: ::core::marker::PhantomData<fn() -> (#(#type_params,)*)>,
            }

            impl #declaration #root::SystemParam for #ident<'_, #arguments> #where_clause {
                type State = __State<#arguments>;
                type Item<'__item> = #ident<'__item, #arguments>;

                fn init(setup: &mut #root::ParamSetup<'_>) -> Self::State {
                    setup.__within::<Self, _>(|setup| __State {
                        fields: (#(#params::init(setup),)*),
                        marker: ::core::marker::PhantomData,
                    })
                }

                #[inline]
                fn fetch<'__item>(
                    state: &'__item mut Self::State,
                    source: &mut #root::ParamSource<'__item>,
                ) -> ::core::result::Result<Self::Item<'__item>, #root::ParamError> {
                    ::core::result::Result::Ok(#ident {
                        #(#names: #params::fetch(&mut state.fields.#indices, source)?,)*
                    })
                }
            }
        };
    })
}
